// Explains what the guilty step did.
import { diagnostic } from '../../base/diagnostics';
import type { Explanation } from '../../base/protocol/explanation';
import type { Focus } from '../search/focus';
import type { Session } from '../session';
import type { Explained } from '../stages/types';
import { storyOf } from './story';

/** A report has to travel. */
const longestText = 1 << 20;

/** What the guilty step did. There is no explanation where no step is guilty, or the code is too long to show. */
export async function explain(focus: Focus, session: Session): Promise<Explained> {
  const { stage, guilty } = focus;
  const [step] = guilty;
  if (step === undefined) return { diagnostics: [] };
  session.host.progress({
    stage: 'Explaining the guilty step',
    detail: stage.steps.find(({ id }) => id === step)?.name,
  });
  const { explanation, clues, diagnostics }: Explained = (await stage.explain?.(step, focus)) ?? {
    explanation: await explainByDumps(step, focus),
    diagnostics: [],
  };
  if (!explanation || explanation.before.length + explanation.after.length > 2 * longestText)
    return { diagnostics: [diagnostic('too-long-to-explain')] };
  return {
    explanation: stage.input.length > longestText ? { ...explanation, replay: undefined } : explanation,
    clues,
    diagnostics,
  };
}

/** For a tool that prints its code around a pass, and tells no more. Functions that stay the same are left out. */
export async function explainByDumps(step: number, focus: Focus): Promise<Explanation> {
  const { stage } = focus;
  const diff = await stage.stepDiff(
    step,
    stage.steps.map(({ id }) => id),
  );
  const functionStart = stage.component?.ir.functionStart;
  const functionsIn = (text: string) => (functionStart ? text.split(functionStart) : [text]);
  const without = (text: string, other: string) => {
    const same = new Set(functionsIn(other).map((part) => part.trim()));
    return (
      functionsIn(text)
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
    replay: stage.replay?.(),
  };
}
