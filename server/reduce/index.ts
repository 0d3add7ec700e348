import { countLines } from '../ir/text';
import { findLlvmReduce } from '../compilers/llvm/llvm-reduce';
import type { Oracle } from '../compilers/types';
import { findSteps } from '../engine/find-steps';
import { reproduce } from '../engine/reproduce';
import { withSession } from '../session';
import { withoutAliasTypes } from '../judges/refinement/alive-tv';
import { FaultlineError } from '../protocol/errors';
import type { Host, IsolateRequest, Reduction } from '../protocol/operations';
import { readCandidates } from '../reproducer';
import { aliveOracle, judgesByProgram, oracleJudge, programJudge } from './judges';
import { minimise, type Workbench } from './minimise';
import { soundFocus } from './sound-focus';
import { runnableOf, type TestCase } from './test-case';

/** Gives what a maintainer wants in a bug report: reduced IR, the shortest pipeline and a RUN line. */
export function reduce(request: IsolateRequest, host: Host): Promise<Reduction> {
  return withSession(request, host, async (session) => {
    if ((await readCandidates(request)).every(({ compiler }) => compiler === 'gcc')) throw notForGcc();
    const reproduction = await reproduce(request, session);
    const { toolchain } = reproduction;
    if (toolchain.family !== 'llvm') throw notForGcc();
    findLlvmReduce(toolchain);
    const focus = soundFocus(await findSteps(reproduction, session));
    const runnable = runnableOf(focus.subject, focus.guilty);

    const bench = { toolchain, session, runnable, judge: oracleJudge(focus.oracle) };
    const { test, oracle, summary } = judgesByProgram(focus.oracle)
      ? await reduceWrongProgram(focus.oracle, bench)
      : await reduceUnder(focus.oracle, runnable.start, bench);
    if (focus.oracle.failure.kind === 'crash' && focus.oracle !== reproduction.oracle) {
      session.notes.add(
        `The test stops where the IR first becomes invalid. Later: ${reproduction.oracle.failure.summary}`,
      );
    }

    const runLine = runnable.runLine(test);
    const requires = /^(assertion|unreachable) /.test(oracle.failure.signature) ? ['; REQUIRES: asserts'] : [];
    const text = [runLine, ...requires, ';', `; ${summary.replace(/\s+/g, ' ')}`, '', test.ir].join('\n');
    await confirm({ ...test, ir: text }, { ...bench, judge: oracleJudge(oracle) });
    return {
      text,
      runLine,
      passes: runnable.passesOf(test),
      linesBefore: countLines(reproduction.subject.input),
      linesAfter: countLines(text),
      notes: [...session.notes],
    };
  });
}

async function reduceUnder(oracle: Oracle, start: TestCase, bench: Workbench) {
  await confirm(start, bench);
  const test = await minimise(start, bench);
  return { test, oracle, summary: await confirm(test, bench) };
}

/** Alive2 is the safer judge. Where the whole program is too much for it, it may still manage the reduced one. */
async function reduceWrongProgram(byProgram: Oracle, bench: Workbench) {
  const { runnable, session } = bench;
  const underAlive = async (test: TestCase) => {
    const plain = { ...test, ir: withoutAliasTypes(test.ir) };
    const oracle = await aliveOracle(runnable.subjectFor(plain), session);
    return oracle && reduceUnder(oracle, plain, { ...bench, judge: oracleJudge(oracle) });
  };
  const direct = await underAlive(runnable.start);
  if (direct) return direct;

  const judge = await programJudge(runnable.subjectFor(runnable.start), byProgram, session);
  const reduced = await reduceUnder(byProgram, runnable.start, { ...bench, judge });
  const confirmed = await underAlive(reduced.test);
  if (confirmed) return confirmed;
  session.notes.add(
    'Alive2 did not confirm this bug, so the IR was reduced by running it. Unoptimised, it still prints and exits as ' +
      'before, but that does not rule out undefined behaviour: read it before you report it.',
  );
  return reduced;
}

/** Says how the case fails. */
async function confirm(test: TestCase, { runnable, judge }: Workbench): Promise<string> {
  const summary = await judge(runnable.subjectFor(test));
  if (summary !== undefined) return summary;
  const cause = `The failure does not come every time under plain ${runnable.tool}, so it cannot be reduced.`;
  throw new FaultlineError('cannot-judge', `${cause} A build with assertions or sanitizers may make it stable.`);
}

function notForGcc(): FaultlineError {
  const cause = 'Reduction works on LLVM IR with llvm-reduce, so it is not available for GCC.';
  return new FaultlineError('bad-input', `${cause} Reduce the source with C-Vise or C-Reduce.`);
}
