// Chooses the folder and the name of a new test.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Session } from '../../../analysis/session';
import type { Reproducer } from '../../../input/types';
import { definitionsOf } from '../../../ir/functions';
import { irIn } from '../../../ir/mir';
import { calleeOf, instructionsOf } from '../../../ir/model';
import { readModule } from '../../../ir/reader';
import type { Toolchain } from '../../../toolchain/types';
import { backEnd } from '../../llvm-codegen/component';
import { middleEnd } from '../../llvm-opt/component';
import { passTests } from '../regression-tests';
import { LlvmTool } from '../tools';
import { architectureOf, targetOf, tripleOf } from '../versions/targets';
import type { Draft } from './write-test';

/** Where a test belongs under the source root, and what it must say that it needs to run there. */
export async function placeOf(
  draft: Draft,
  passes: string[],
  original: Reproducer,
  toolchain: Toolchain,
  session: Session,
) {
  const exists = (path: string) => existsSync(join(toolchain.sourceRoot!, path));
  const ir = irIn(draft.ir);
  const hasTarget = draft.tool === 'llc' || tripleOf(ir, draft.args) !== undefined;
  const target = hasTarget ? targetOf(architectureOf(ir, draft.args)) : undefined;
  const pass = passes.findLast((name) => !/^(print|verify|require|invalidate)\b/.test(name)) ?? passes.at(-1);

  let folder = (draft.tool === 'llc' ? backEnd : middleEnd).testFolders[0]!;
  if (draft.tool === 'opt' && pass) {
    const tests = passTests([pass], await LlvmTool.open('opt', { toolchain, session }), toolchain.sourceRoot!);
    folder = (await tests.directories!())[0] ?? folder;
  }
  // A target's folder is skipped in builds that lack the target.
  const hasOwnFolder = target !== undefined && exists(`${folder}/${target}`);
  if (hasOwnFolder) folder += `/${target}`;
  // What the test holds, other than what nearly every test does.
  const opcodes = definitionsOf(readModule(ir))
    .flatMap(instructionsOf)
    .map((it) => calleeOf(it)?.match(/^@llvm\.(\w+)/)?.[1] ?? it.opcode);
  const topic =
    [...new Set(opcodes)]
      .filter((it) => !/^(ret|br|phi|load|store|call|alloca)$/.test(it))
      .slice(0, 3)
      .join('-') ||
    (pass ?? 'regression');
  const requires = [
    ...(target && !hasOwnFolder ? [`${target.toLowerCase()}-registered-target`] : []),
    ...(draft.args.some((arg) => /^--?(debug|stats)/.test(arg)) ? ['asserts'] : []),
  ];

  return {
    path: freePath(folder, original, { prefix: 'pr', topic }, draft.extension, toolchain.sourceRoot!),
    requires,
  };
}

const saysNothing = /^(repro(ducer)?|reduced|test|input|stdin|issue|bug|crash|before|main|file|tmp|foo|\w)\W*\d{0,3}$/i;

/** Named after the issue's number, with the suite's own `prefix`, or else after the reproducer, or else after its `topic`. */
export function freePath(
  folder: string,
  { name: fileName, directory = '' }: Reproducer,
  { prefix, topic }: { prefix: string; topic: string },
  extension: string,
  sourceRoot: string,
) {
  const name = basename(fileName).replace(/\.\w+$/, '');
  const issue = /\d{4,}/.exec(name)?.[0] ?? /^(?:pr|gh|issue)?-?(\d{4,})$/i.exec(basename(directory))?.[1];
  const stem = issue
    ? prefix + issue
    : (saysNothing.test(name) ? topic : name)
        .replace(/[^\w]+/g, '-')
        .replace(/^-|-$/g, '')
        .slice(0, 60) || 'regression';
  for (let copy = 1; ; copy++) {
    const path = `${folder}/${stem}${copy > 1 ? `-${copy}` : ''}${extension}`;
    if (!existsSync(join(sourceRoot, path))) return path;
  }
}
