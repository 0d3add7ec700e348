// Gives what a maintainer wants in a bug report: the smallest test that the stage at fault can make.
import { reduceSource } from '../../analysis/reduce/cvise';
import { findSteps } from '../../analysis/search/find-steps';
import { chainsOfParts } from '../../analysis/stages/chain';
import { isCode } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Host } from '../../base/protocol/operations';
import type { Reduction } from '../../base/protocol/report';
import type { ReduceRequest } from '../../base/protocol/requests';
import { isC } from '../../input/language';
import { readCase } from '../case';
import { reproduceOrBlameEdit } from '../edited-compiler';
import { withSession } from '../session';

export async function reduce(request: ReduceRequest, host: Host): Promise<Reduction> {
  const theCase = await readCase(request, host);
  return withSession(theCase, host, async (session) => {
    const found = await reproduceOrBlameEdit(theCase.candidates, session);
    const isSource = isC(found.reproducer.language);
    const chains = chainsOfParts(found.chain);
    if (isSource && (request.keepSource || !chains.some(({ first }) => first.reduce))) return reduceSource(found);
    const narrowed = await findSteps(found);
    // A test that only runs with the rest of its program would not stand alone.
    const needsRest =
      narrowed.focus.judge.runsProgram && narrowed.diagnostics.some((it) => isCode(it, 'functions-at-fault'));
    const { focus, diagnostics } = needsRest ? await findSteps(found, { keepsProgram: true }) : narrowed;
    const stage = focus.testStage ?? focus.stage;
    if (stage.reduce) return stage.reduce(focus, { ...found, diagnostics });
    if (isSource) return reduceSource({ ...found, diagnostics });
    throw errorOf('nothing-to-reduce');
  });
}
