import { readCase } from '../case';
import { findLlvmReduce } from '../../components/llvm/reduce/llvm-reduce';
import { OptStage } from '../../components/llvm-opt/stage';
import { findSteps, type FoundSteps } from '../../analysis/search/find-steps';
import type { Focus } from '../../analysis/search/focus';
import { reproduceOrBlameEdit } from '../../analysis/reproduce/edited-compiler';
import { printable } from '../../base/text/printable';
import { withSession } from '../../analysis/session';
import { commentMark } from '../../ir/mir';
import { countLines, definesMain, withoutAliasTypes } from '../../ir/text';
import type { Judge } from '../../analysis/judges/judge';
import { interpreted } from '../../analysis/judges/refinement/programs';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host, ReduceRequest } from '../../base/protocol/operations';
import type { Reduction } from '../../base/protocol/report';
import { isC } from '../../input/language';
import { cancelledNote, reduceSource } from '../../analysis/reduce/cvise';
import { checkBy, checkByRunning, refinementJudge } from '../../analysis/reduce/failure-checks';
import { minimise, type Reducer } from '../../components/llvm/reduce/minimise';
import { hasLitTool, litToolOf, type LitTest } from '../../components/llvm/reduce/lit-test';

/** Gives what a maintainer wants in a bug report: reduced IR, the shortest pipeline and a RUN line. */
export async function reduce(request: ReduceRequest, host: Host): Promise<Reduction> {
  const theCase = await readCase(request, host);
  return withSession(theCase, host, async (session) => {
    const reproduction = await reproduceOrBlameEdit(theCase.candidates, session);
    const { toolchain } = reproduction;
    const isSource = isC(reproduction.reproducer.language);
    if (isSource && (request.keepSource || toolchain.family !== 'llvm')) return reduceSource(reproduction, session);
    const focus = soundFocus(await findSteps(reproduction, session));
    if (isSource && !hasLitTool(focus.stage)) return reduceSource(reproduction, session);
    findLlvmReduce(toolchain);
    const litTool = litToolOf(focus.stage, focus.guilty);

    let best = litTool.start;
    const reducer = {
      toolchain,
      session,
      litTool,
      check: checkBy(focus.judge),
      keep: (test: LitTest) => (best = test),
    };
    const reducing =
      focus.judge.kind === 'program'
        ? reduceWrongProgram(focus.judge, reducer)
        : reduceUnder(focus.judge, litTool.start, reducer);
    const { test, judge, summary } = await reducing.catch((error: unknown) => {
      if (!host.signal.aborted) throw error;
      return { test: best, judge: focus.judge, summary: focus.judge.failure.summary };
    });
    const cancelled = host.signal.aborted || undefined;
    if (cancelled) session.notes.add(cancelledNote);
    if (focus.judge.kind === 'crash' && focus.judge !== reproduction.judge) {
      session.notes.add(
        `The test stops where the IR first becomes invalid. Later: ${reproduction.judge.failure.summary}`,
      );
    }

    const runLine = litTool.runLine(test);
    const mark = commentMark(test.ir);
    const needsAsserts = judge.crash?.cause === 'assertion' || judge.crash?.cause === 'unreachable';
    const comments = [
      ...(needsAsserts ? [' REQUIRES: asserts'] : []),
      '',
      ` ${printable(summary).replace(/\s+/g, ' ')}`,
    ];
    const text = [runLine, ...comments.map((comment) => mark + comment), '', test.ir].join('\n');
    if (judge.kind === 'program' && reproduction.reproducer.otherSources?.length && !definesMain(test.ir)) {
      session.notes.add("The test is one file of the program. To run it, link it with the program's other files.");
    }
    if (!cancelled) await confirm({ ...test, ir: text }, { ...reducer, check: checkBy(judge) });
    return {
      text,
      runLine,
      passes: litTool.passesOf(test),
      linesBefore: countLines(reproduction.chain.whole.input),
      linesAfter: countLines(text),
      notes: [...session.notes],
      cancelled,
    };
  });
}

/**
 * The pass after which a program misbehaves may only expose IR that an earlier one made undefined, and a test of the
 * later pass would show no bug. So unless refinement has named the wrong pass, the test starts from the user's own IR.
 */
function soundFocus({ trials: { stage }, search, focus }: FoundSteps): Focus {
  if (focus.judge.kind !== 'program' || !(stage instanceof OptStage)) return focus;
  return { ...focus, stage: stage.on(stage.input, search.kept) };
}

async function reduceUnder(judge: Judge, start: LitTest, reducer: Reducer) {
  await confirm(start, reducer);
  const test = await minimise(start, reducer);
  return { test, judge, summary: await confirm(test, reducer) };
}

/** Refinement is the safer judge. Where the whole program is too much for it, it may still manage the reduced one. */
async function reduceWrongProgram(byProgram: Judge, reducer: Reducer) {
  const { litTool, session } = reducer;
  const byRefinement = async (test: LitTest) => {
    const plain = { ...test, ir: withoutAliasTypes(test.ir) };
    const judge = await refinementJudge(litTool.stageFor(plain), session);
    return judge && reduceUnder(judge, plain, { ...reducer, check: checkBy(judge) });
  };
  const direct = await byRefinement(litTool.start);
  if (direct) return direct;

  const check = await checkByRunning(litTool.stageFor(litTool.start), byProgram, session);
  const reduced = await reduceUnder(byProgram, litTool.start, { ...reducer, check });
  const confirmed = await byRefinement(reduced.test);
  if (confirmed) return confirmed;
  if (interpreted(reduced.test.ir, session).result === 'finished') return reduced;
  session.notes.add(
    'No judge of IR confirmed this bug, so the IR was reduced by running it. Unoptimised, it still prints and exits as ' +
      'before, but that does not rule out undefined behaviour: read it before you report it.',
  );
  return reduced;
}

/** Says how the case fails. */
async function confirm(test: LitTest, { litTool, check }: Reducer): Promise<string> {
  const summary = await check(litTool.stageFor(test));
  if (summary !== undefined) return summary;
  const cause = `The failure does not come every time under plain ${litTool.tool}, so it cannot be reduced.`;
  throw new FaultlineError('cannot-judge', `${cause} A build with assertions or sanitizers may make it stable.`);
}
