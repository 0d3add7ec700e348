// Reduces a failure of mlir-opt to a few operations under the passes that it needs.
import type { Judge } from '../../analysis/judges/judge';
import { reductionOfSource } from '../../analysis/reduce/cvise';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { diagnostic } from '../../base/diagnostics';
import { Cancelled } from '../../base/diagnostics/errors';
import type { Reduction } from '../../base/protocol/report';
import { countLines } from '../../ir/text';
import { minimise } from './edits';
import type { MlirStage } from './stage';

export async function reduce(stage: MlirStage, judge: Judge, original: Reproduction): Promise<Reduction> {
  const { host } = original.session;
  let best = stage.input;
  const stillFails = async (input: string) => {
    if ((await judge.trial(stage, { input })).outcome !== 'fail') return false;
    best = input;
    host.progress({ stage: 'Reducing the IR', detail: `${countLines(best)} lines` });
    return true;
  };
  try {
    await stillFails(best.replace(/^\s*\/\/(?! -----).*\n/gm, ''));
    await minimise(best, stillFails);
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
  }
  const notes = [...(host.signal.aborted ? [diagnostic('reduction-cancelled')] : []), ...original.diagnostics];
  const passes = stage.steps.flatMap(({ name, required }) => (required ? [] : name));
  return { ...reductionOfSource(best, stage.flags(), judge.failure.summary, notes, original), passes };
}
