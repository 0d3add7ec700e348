// Finds the rewrite pattern at fault, and its source.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniqBy } from 'lodash-es';
import type { Judge } from '../../analysis/judges/judge';
import { firstFailing } from '../../analysis/search/first-failing';
import type { Finding } from '../../base/protocol/explanation';
import { shorten } from '../../base/text/phrases';
import { onDemandSources } from '../llvm/build/libraries';
import { mlir } from './component';
import type { MlirStage } from './stage';

interface Attempt {
  pattern: string;
  operation?: string;
  /** Undefined where it did not return. */
  applied?: boolean;
}

/** Each counts one try of a pattern. */
const [triesOfHang, mostTries] = [2000, 1 << 16];

const firstTries = (count: number) => [`--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count=${count}`];

/** From the debug output of the pattern drivers, which only a build with assertions has. */
export function attemptsIn(log: string): Attempt[] {
  const attempts: Attempt[] = [];
  const open: Attempt[] = [];
  let operation: string | undefined;
  // Processing operation : 'scf.for'(0x55d0) {      Trying to match "SimplifyTrivialLoops"      "SimplifyTrivialLoops" result 1
  const lines = /(?:Processing|Legalizing) operation : '([\w.]+)'|Trying to match "(.*)"|" result ([01])$/gm;
  for (const [, named, pattern, result] of log.matchAll(lines)) {
    if (named) operation = named;
    else if (pattern !== undefined) open.push(attempts[attempts.push({ pattern, operation }) - 1]!);
    else if (open.length > 0) open.pop()!.applied = result === '1';
  }
  return attempts;
}

/** The one that was running at a crash, those that repeat in a hang, or else the first after which the failure shows. */
export async function attemptsAtFault(stage: MlirStage, judge: Judge): Promise<Attempt[]> {
  if (!stage.assertions) return [];
  const logged = async (limit: string[] = []) => {
    const extraArgs = ['--debug-only=pattern-application,greedy-rewriter,dialect-conversion', ...limit];
    return attemptsIn((await stage.compile({ extraArgs })).process.stderr);
  };
  if (judge.waitsForLimit) {
    const applied = (await logged(firstTries(triesOfHang))).filter((it) => it.applied);
    return applied.length > triesOfHang / 100 ? uniqBy(applied.slice(-10), 'pattern').slice(0, 3) : [];
  }
  if (judge.crash && judge.crash.cause !== 'invalid-ir')
    return (await logged()).filter((it) => it.applied === undefined).slice(-1);
  const fails = async (count: number) =>
    (await judge.trial(stage, { extraArgs: firstTries(count) })).outcome === 'fail';
  if ((await fails(0)) || !(await fails(mostTries))) return [];
  return (await logged(firstTries(await firstFailing(mostTries, fails)))).filter((it) => it.applied).slice(-1);
}

export function findingOf({ pattern, operation, applied }: Attempt, stage: MlirStage): Finding {
  const name = pattern.replace(/\(anonymous namespace\)::|\{anonymous\}::|mlir::/g, '');
  const what = `${name ? `The pattern ${shorten(name, 120)}` : 'A pattern with no name'} ${applied ? 'rewrites' : 'was rewriting'}`;
  return { kind: 'pattern', text: `${what} ${operation ?? 'an operation'}.`, places: definitionOf(name, stage) };
}

/** The instrumented files are searched first, since several dialects may have a pattern of one name. */
function definitionOf(pattern: string, stage: MlirStage): Finding['places'] {
  const { sourceRoot, libraries } = stage.setup.context.toolchain;
  const name = /\w+(?=<|$)/.exec(pattern)?.[0];
  if (!sourceRoot || !name) return [];
  const definition = new RegExp(`^ *(struct|class) ${name}\\b(?!;)`, 'm');
  const sources = onDemandSources(sourceRoot, mlir);
  for (const path of [...sources.filter((it) => libraries.includes(it)), ...sources]) {
    const text = readFileSync(join(sourceRoot, path), 'latin1');
    const at = text.search(definition);
    if (at >= 0) return [{ role: 'defined as', function: name, path, line: text.slice(0, at).split('\n').length }];
  }
  return [];
}
