import { OptStage } from '../../components/llvm-opt/stage';
import type { Focus } from '../search/focus';
import type { Explanation } from '../../base/protocol/explanation';
import type { Session } from '../session';
import { explainIr } from '../../components/llvm-opt/explain';
import { replayOf } from './replay';
import { storyOf } from './story';

/** A report has to travel. */
const longestText = 1 << 20;
// # *** Machine Copy Propagation Pass (machine-cp) ***:      ;; Function main (main, funcdef_no=0)
const functionStart = /^(?=(?:[#;] )?\*\*\* |;; Function )/m;

/** What the guilty step did. Undefined where no step is guilty, or the code is too long to show. */
export async function explain(focus: Focus, session: Session): Promise<Explanation | undefined> {
  const { stage, guilty } = focus;
  const [step] = guilty;
  if (step === undefined) return undefined;
  session.host.progress({
    stage: 'Explaining the guilty step',
    detail: stage.steps.find(({ id }) => id === step)?.name,
  });
  const explanation =
    stage instanceof OptStage ? await explainIr(stage, step, focus, session) : await explainByDumps(step, focus);
  if (explanation.before.length + explanation.after.length > 2 * longestText) {
    session.notes.add('The code around the guilty step is too long for a report. `faultline reduce` makes it smaller.');
    return undefined;
  }
  return stage.input.length > longestText ? { ...explanation, replay: undefined } : explanation;
}

/** The back end and GCC print their code around a pass, and tell no more. */
async function explainByDumps(step: number, focus: Focus): Promise<Explanation> {
  const { stage } = focus;
  const diff = await stage.stepDiff(
    step,
    stage.steps.map(({ id }) => id),
  );
  const without = (text: string, other: string) => {
    const same = new Set(other.split(functionStart).map((part) => part.trim()));
    return (
      text
        .split(functionStart)
        .filter((part) => !same.has(part.trim()))
        .join('') || text
    );
  };
  const [before, after] = [without(diff.before, diff.after), without(diff.after, diff.before)];
  return {
    story: storyOf(focus),
    step,
    before,
    after,
    extension: diff.extension,
    changes: [],
    replay: replayOf(stage),
  };
}
