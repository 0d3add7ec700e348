// Writes the test for a fix of clang's front end, with the diagnostics that the fixed compiler gives.
import { difference } from 'lodash-es';
import { excerpt } from '../../../analysis/judges/judge';
import { withSourceName } from '../../../analysis/stages/refusal';
import { errorOf } from '../../../base/diagnostics/errors';
import type { RegressionTest } from '../../../base/protocol/fixes';
import type { Reduction } from '../../../base/protocol/report';
import { joinWords, splitWords } from '../../../base/text/shell-words';
import { isCxx } from '../../../input/language';
import type { Reproducer } from '../../../input/types';
import { unqualified } from '../../../toolchain/coverage/function-name';
import type { Toolchain } from '../../../toolchain/types';
import { freePath } from '../../llvm/lit/test-place';
import { refuseDirectives } from '../../llvm/lit/write-test';
import { LlvmTool } from '../../llvm/tools';
import { messagesIn, sourceNameOf, type Message } from './crash-lines';
import type { FrontEndStage } from './stage';

export async function writeVerifyTest(
  stage: FrontEndStage,
  reduction: Reduction,
  original: Reproducer,
  after: Toolchain,
): Promise<RegressionTest> {
  const { session } = stage.clang.context;
  const { language } = stage.clang.reproducer;
  const extension = isCxx(language) ? '.cpp' : '.c';
  const source = reduction.text.replace(/^(\/\/.*\n)*\s*/, '');
  const fixed = await LlvmTool.measured('clang', { toolchain: after, session });
  const run = (tool: LlvmTool, args: string[], text: string) =>
    tool.run(tool.command(['-cc1', ...args, '-fno-caret-diagnostics', session.scratch.store(text, extension)]));

  for (const args of await plainestFlags(stage, reduction.runLine.includes('-emit-llvm'))) {
    refuseDirectives(args, source);
    const [old, now] = await Promise.all([run(stage.tool, args, source), run(fixed, args, source)]);
    if (!old.crash && !old.process.stopped) continue;
    const runLine = `// RUN: %clang_cc1 ${joinWords(args)} -verify %s`;
    const text = `${runLine}\n\n${withExpectations(source, messagesIn(now.process.stderr), session.scratch.directory)}`;
    const [failing, passing] = await Promise.all(
      [stage.tool, fixed].map((tool) => run(tool, [...args, '-verify'], text)),
    );
    if (failing!.output !== undefined || passing!.output === undefined) continue;
    const folder = `clang/test/${args.includes('-fsyntax-only') ? 'Sema' : 'CodeGen'}${isCxx(language) ? 'CXX' : ''}`;
    const [before, diagnostics] = [old, now].map(({ process }) =>
      excerpt(withSourceName(process.stderr, sourceNameOf(original), session)),
    );
    const path = freePath(
      folder,
      original,
      {
        prefix: 'GH',
        topic: `${unqualified(old.finalStack().find((it) => it.path?.endsWith('.cpp'))?.function ?? 'front-end')}-crash`,
      },
      extension,
      after.sourceRoot!,
    );
    return {
      text,
      runLine,
      path,
      input: source,
      before,
      after: diagnostics!,
      outputExtension: '.txt',
      notes: reduction.notes,
    };
  }
  throw errorOf('no-verify-test');
}

/** What the user's flags add to the driver's own, and then that with the defaults which `-cc1` lacks. */
async function plainestFlags({ clang }: FrontEndStage, generatesIr: boolean): Promise<string[][]> {
  const action = generatesIr ? '-emit-llvm-only' : '-fsyntax-only';
  if (clang.args[0] === '-cc1') return [[...clang.args.slice(1), action]];
  const optionsOf = async (args: string[]) => {
    const { process } = await clang.clang.run(
      clang.clang.command([...args, '-###', '-fsyntax-only', ...clang.source().slice(-1)]),
    );
    // Each with its value: `-triple x86_64-pc-linux-gnu`.
    return splitWords(/^ ".*/m.exec(process.stderr)?.[0] ?? '')
      .slice(2, -3)
      .join('\0')
      .split(/\0(?=-)/);
  };
  const [own, usual] = await Promise.all([optionsOf(clang.args), optionsOf([])]);
  // The driver turns modules off again for C++20, which is the default of `-cc1`.
  const added = difference(own, usual).filter((option) => !/\/|^-fno-implicit-modules/.test(option));
  const target = own.filter((option) => option.startsWith('-triple'));
  const defaults = own.filter((option) => /^-f((cxx-)?exceptions|gnuc-version|skip-odr)/.test(option));
  return [generatesIr ? [...target, ...added] : added, [...target, ...defaults, ...added]].map((options) => [
    ...[...new Set(options)].flatMap((option) => option.split('\0')),
    action,
  ]);
}

/** Each goes above its line, where it changes neither a macro nor the place of the end of the file. */
export function withExpectations(source: string, messages: readonly Message[], scratch: string): string {
  if (messages.length === 0) return `// expected-no-diagnostics\n\n${source}`;
  const lines = source.trimEnd().split('\n');
  const placed = messages.map((message) => {
    const isOwn = message.file.startsWith(scratch);
    const line = isOwn ? Math.min(message.line, lines.length) - 1 : 0;
    let above = line;
    while (lines[above - 1]?.endsWith('\\')) above--;
    // A part of the text is enough to match.
    const [text] = message.text
      .replace(/ \[-W.*\]$/, '')
      .split(scratch)[0]!
      .split(/[{}\\]|\b[A-Z_]{3,}[:.]/);
    return { ...message, text: text!.trim(), isOwn, line, above };
  });
  const withDirectives = lines.flatMap((code, index) => {
    const own = placed.filter(({ above }) => above === index);
    const directives = own.map(({ severity, text, isOwn, line }, place) => {
      const where = isOwn ? `+${own.length - place + line - index}` : '*:*';
      return `${/^\s*/.exec(code)![0]}// expected-${severity}@${where} {{${text}}}`;
    });
    return [...directives, code];
  });
  return `${withDirectives.join('\n')}\n`;
}
