// Reduces a failure of opt or llc to a lit test: small IR, the shortest pipeline and a RUN line.
import type { Judge } from '../../../analysis/judges/judge';
import { interpreted } from '../../../analysis/judges/refinement/programs';
import { checkBy, checkByRunning, refinementJudge } from '../../../analysis/reduce/failure-checks';
import type { Reproduction } from '../../../analysis/reproduce/attempt';
import type { Focus } from '../../../analysis/search/focus';
import { isCheck } from '../../../analysis/stages/types';
import { diagnostic, withNotes } from '../../../base/diagnostics';
import { errorOf } from '../../../base/diagnostics/errors';
import type { Reduction } from '../../../base/protocol/report';
import { printable } from '../../../base/text/printable';
import { commentMark } from '../../../ir/mir';
import { countLines, definesMain, withoutAliasTypes } from '../../../ir/text';
import type { LitTest, LitTool } from './lit-test';
import { findLlvmReduce } from './llvm-reduce';
import { minimise, type Reducer } from './minimise';

export async function reduceToLitTest(litTool: LitTool, focus: Focus, original: Reproduction): Promise<Reduction> {
  const { session } = original;
  const toolchain = await session.compilers.withHelper(original.toolchain, 'llvm-reduce');
  findLlvmReduce(toolchain);
  let best = litTool.start;
  const reducer = { toolchain, session, litTool, check: checkBy(focus.judge), keep: (test: LitTest) => (best = test) };
  const reducing = focus.judge.runsProgram
    ? reduceWrongProgram(focus.judge, reducer)
    : reduceUnder(focus.judge, litTool.start, reducer);
  const { test, judge, summary } = await reducing.catch((error: unknown) => {
    if (!session.host.signal.aborted) throw error;
    return { test: best, judge: focus.judge, summary: focus.judge.failure.summary };
  });
  const cancelled = session.host.signal.aborted || undefined;

  const runLine = litTool.runLine(test);
  const comments = [
    ...(isCheck(judge.crash?.cause) ? [' REQUIRES: asserts'] : []),
    '',
    ` ${printable(summary).replace(/\s+/g, ' ')}`,
  ];
  const text = [runLine, ...comments.map((comment) => commentMark(test.ir) + comment), '', test.ir].join('\n');
  if (!cancelled) await confirm({ ...test, ir: text }, { ...reducer, check: checkBy(judge) });
  const diagnostics = [
    original.diagnostics,
    judge.diagnostics,
    test.note,
    cancelled
      ? diagnostic('reduction-cancelled')
      : judge.runsProgram && interpreted(test.ir, session).result !== 'finished' && diagnostic('reduced-by-running'),
    focus.judge.crash &&
      focus.judge !== original.judge &&
      diagnostic('test-stops-earlier', { summary: original.judge.failure.summary }),
    judge.runsProgram &&
      !!original.reproducer.otherSources?.length &&
      !definesMain(test.ir) &&
      diagnostic('test-is-one-file'),
  ];
  return {
    text,
    runLine,
    passes: litTool.passesOf(test),
    linesBefore: countLines(original.chain.whole.input),
    linesAfter: countLines(text),
    ...withNotes(diagnostics.flatMap((it) => it || [])),
    cancelled,
  };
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
  return (await byRefinement(reduced.test)) ?? reduced;
}

/** Says how the case fails. */
async function confirm(test: LitTest, { litTool, check }: Reducer): Promise<string> {
  const summary = await check(litTool.stageFor(test));
  if (summary !== undefined) return summary;
  throw errorOf('unstable-when-reducing', { tool: litTool.tool });
}
