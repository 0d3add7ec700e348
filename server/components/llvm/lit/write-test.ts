// Writes the lit test for a fix, with CHECK lines from the scripts of the checkout.
import { excerpt } from '../../../analysis/judges/judge';
import type { Session } from '../../../analysis/session';
import { errorOf } from '../../../base/diagnostics/errors';
import { succeeded } from '../../../base/process/runner';
import type { RegressionTest } from '../../../base/protocol/fixes';
import type { Reduction } from '../../../base/protocol/report';
import { joinWords, splitWords } from '../../../base/text/shell-words';
import type { Reproducer } from '../../../input/types';
import { commentMark, irIn, isMir } from '../../../ir/mir';
import type { Toolchain } from '../../../toolchain/types';
import { writesMir } from '../mir';
import { stockLlvms } from '../stock';
import { LlvmTool, type Context } from '../tools';
import { hostArchitecture, tripleOf } from '../versions/targets';
import { updateScripts, withCheckLines } from './check-lines';
import { placeOf } from './test-place';

/** Plainest first. The others show a fault that lies outside the bodies of functions. */
const optOptions = [[], ['--check-attributes', '--function-signature'], ['--check-attributes', '--check-globals=all']];

export interface Draft {
  tool: string;
  args: string[];
  ir: string;
  extension: string;
}

/** `before` has the tools that fail. */
export async function writeLitTest(
  reduction: Reduction,
  original: Reproducer,
  { toolchain: before, session }: Context,
  after: Toolchain,
): Promise<RegressionTest> {
  const draft = draftOf(reduction);
  const place = await placeOf(draft, reduction.passes, original, after, session);
  const mark = commentMark(draft.ir);
  const runLine = `${mark} RUN: ${joinWords([draft.tool, ...draft.args])} | FileCheck %s`;
  const requires = place.requires.length > 0 ? [`${mark} REQUIRES: ${place.requires.join(', ')}`] : [];
  const bare = { text: [runLine, ...requires, '', draft.ir].join('\n'), extension: draft.extension };
  const script = isMir(draft.ir) ? updateScripts.mir : draft.tool === 'opt' ? updateScripts.opt : updateScripts.llc;
  const outputExtension = draft.tool === 'opt' ? '.ll' : writesMir(draft.args) ? '.mir' : '.s';
  const [old, now] = [await outputOf(draft, before, session), await outputOf(draft, after, session)];
  for (const options of draft.tool === 'opt' ? optOptions : [[]]) {
    const text = await withCheckLines(bare, [script, ...options], after, session);
    const passes = async (output: string | undefined) =>
      output !== undefined && fileCheck(text, output, after, session);
    if (!(await passes(now)) || (await passes(old))) continue;
    const outputs = { input: draft.ir, before: old && excerpt(old), after: excerpt(now!), outputExtension };
    return { text, runLine, path: place.path, ...outputs, notes: reduction.notes };
  }
  throw errorOf('no-check-lines', { script });
}

/** lit and the scripts run a shell on what a test says, so nothing from the reproducer may read as a command. */
export function refuseDirectives(args: readonly string[], code: string): void {
  const odd = args.find((arg) => arg !== '%s' && !/^[\w=,.:+<>;()/-]+$/.test(arg));
  const unsafe = odd ?? /(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES|UTC_ARGS):|END\./.exec(code)?.[0];
  if (unsafe !== undefined) throw errorOf('lit-directive', { text: unsafe });
}

export function draftOf({ text, runLine }: Pick<Reduction, 'text' | 'runLine'>): Draft {
  const [tool, ...args] = splitWords(runLine.replace(/^. RUN: /, ''));
  const ir = text.replace(/^[ \t]*[;#].*\n/gm, '').trimStart();
  refuseDirectives(args, ir);
  // Without a triple, llc compiles for whichever machine runs the test.
  const lacksTriple = tool === 'llc' && !tripleOf(irIn(ir), args) && !args.some((arg) => /^--?march\b/.test(arg));
  if (lacksTriple) args.unshift(`-mtriple=${hostArchitecture()}-unknown-linux-gnu`);
  return { tool: tool!, args, ir, extension: isMir(ir) ? '.mir' : '.ll' };
}

async function outputOf({ tool, args, ir, extension }: Draft, toolchain: Toolchain, session: Session) {
  const program = await LlvmTool.open(tool, { toolchain, session });
  const input = session.scratch.store(ir, extension);
  const { output } = await program.run(program.command(args.map((arg) => (arg === '%s' ? input : arg))));
  return output?.replace(/^(; ModuleID = |source_filename = |\t\.file\t).*\n/gm, '').trimStart();
}

async function fileCheck(test: string, output: string, toolchain: Toolchain, session: Session): Promise<boolean> {
  // A build of opt alone has none, and another version's will do.
  const owner = [toolchain, ...(await stockLlvms(session.runner))].find(({ tools }) => tools.FileCheck);
  const checker = await LlvmTool.open('FileCheck', { toolchain: owner ?? toolchain, session });
  return succeeded(
    await session.runner.run({ ...checker.command([session.scratch.store(test, '.test')]), input: output }),
  );
}
