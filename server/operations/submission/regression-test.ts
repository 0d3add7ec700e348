import { readCase } from '../case';
import { Assessor, isBad } from '../check-fix/assessor';
import { withCheckLines, updateScripts } from '../../components/llvm/lit/check-lines';
import { firstToolOf, rebuilt } from '../check-fix/rebuild';
import { LlvmTool } from '../../components/llvm/tools';
import { hostArchitecture, tripleOf } from '../../components/llvm/versions/targets';
import { reproduce } from '../../analysis/reproduce';
import { commentMark, irIn, isMir } from '../../ir/mir';
import { excerpt } from '../../analysis/judges/judge';
import { succeeded } from '../../base/process/runner';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host, IsolateRequest, RegressionTest } from '../../base/protocol/operations';
import type { Reduction } from '../../base/protocol/report';
import { joinWords, splitWords } from '../../base/text/shell-words';
import { reduce } from '../reduce';
import { readCandidates } from '../../input';
import { withSession, type Session } from '../../analysis/session';
import { stockLlvms } from '../../components/llvm/stock';
import type { Toolchain } from '../../toolchain/types';
import { placeOf } from '../../components/llvm/lit/test-place';

/** Plainest first. The others show a fault that lies outside the bodies of functions. */
const optOptions = [[], ['--check-attributes', '--function-signature'], ['--check-attributes', '--check-globals=all']];

export interface Draft {
  tool: string;
  args: string[];
  ir: string;
  extension: string;
}

/** A lit test for the user's edit: reduced with the tools from before it, with CHECK lines from those after. */
export async function regressionTest(request: IsolateRequest, host: Host): Promise<RegressionTest> {
  const theCase = await readCase(request, host);
  if (theCase.candidates[0]!.compiler === 'gcc') {
    const wayOut = 'For GCC, "faultline reduce --baseline" gives the source of one.';
    throw new FaultlineError('bad-input', `Only LLVM's regression tests can be written. ${wayOut}`);
  }
  const { id, baseline } = (await rebuilt(theCase, host, firstToolOf(theCase))).after;
  if (!baseline) {
    const cause = `${id} has no edit since the last "faultline prepare", so no test can tell before from after.`;
    throw new FaultlineError('cannot-judge', `${cause} Make the fix first.`);
  }
  const reduction = await reduce({ ...request, toolchain: id, baseline: true }, host);
  const draft = draftOf(reduction);
  const { before, after } = await rebuilt(theCase, host, draft.tool);

  return withSession(theCase, host, async (session) => {
    const candidates = await readCandidates({ source: { text: reduction.text, name: `reduced${draft.extension}` } });
    const { chain, judge } = await reproduce(candidates, session, before);
    const edited = await new Assessor(chain.first, await chain.first.withToolchain(after), session, true).trial(
      {},
      judge,
    );
    if (isBad(edited)) {
      const cause = `The reduced test still fails with the edit, so CHECK lines would record a bug: ${edited.summary}`;
      const wayOut = 'The fix is too narrow, or there is a second bug. "faultline reduce --baseline" prints that test.';
      throw new FaultlineError('cannot-judge', `${cause} ${wayOut}`);
    }

    host.progress({ stage: 'Writing the CHECK lines' });
    const place = await placeOf(draft, reduction.passes, theCase.candidates[0]!, after, session);
    const mark = commentMark(draft.ir);
    const runLine = `${mark} RUN: ${joinWords([draft.tool, ...draft.args])} | FileCheck %s`;
    const requires = place.requires.length > 0 ? [`${mark} REQUIRES: ${place.requires.join(', ')}`] : [];
    const bare = { text: [runLine, ...requires, '', draft.ir].join('\n'), extension: draft.extension };
    const script = isMir(draft.ir) ? updateScripts.mir : draft.tool === 'opt' ? updateScripts.opt : updateScripts.llc;
    const [old, now] = [await outputOf(draft, before, session), await outputOf(draft, after, session)];
    for (const options of draft.tool === 'opt' ? optOptions : [[]]) {
      const text = await withCheckLines(bare, [script, ...options], after, session);
      const passes = async (output: string | undefined) =>
        output !== undefined && fileCheck(text, output, after, session);
      if (!(await passes(now)) || (await passes(old))) continue;
      const outputs = { input: draft.ir, before: old && excerpt(old), after: excerpt(now!) };
      return { text, runLine, path: place.path, ...outputs, notes: reduction.notes };
    }
    const cause = `No CHECK lines from ${script} both fail before the edit and pass after it.`;
    throw new FaultlineError(
      'cannot-judge',
      `${cause} Write them by hand for what "faultline reduce --baseline" prints.`,
    );
  });
}

/** lit and the scripts run a shell on what a test says, so nothing from the reproducer may read as a command. */
export function draftOf({ text, runLine }: Pick<Reduction, 'text' | 'runLine'>): Draft {
  const [tool, ...args] = splitWords(runLine.replace(/^. RUN: /, ''));
  const ir = text.replace(/^[ \t]*[;#].*\n/gm, '').trimStart();
  const odd = args.find((arg) => arg !== '%s' && !/^[\w=,.:+<>;()/-]+$/.test(arg));
  const directive = /(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES|UTC_ARGS):|END\./.exec(ir)?.[0];
  if (odd !== undefined || directive) {
    const wayOut = 'Take it out of the reproducer, or write the test by hand.';
    throw new FaultlineError('bad-input', `lit would take ${JSON.stringify(odd ?? directive)} for its own. ${wayOut}`);
  }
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
