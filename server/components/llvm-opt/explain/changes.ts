import type { Change } from '../../../base/protocol/explanation';
import type { Blame } from './blame-crash';
import { itemOf, lastReplacement, replacementsIn, type Edit } from './edits';
import type { Excerpt } from './listing';
import { originOf } from './origin';
import type { Transition } from './trace';

export const mostWrong = 3;
const mostChanges = 400;

export const eventOf = ({ edit, isFlag }: Blame) => (isFlag && edit.flagsEvent) || edit.event;

/** The report's changes, the wrong ones first and in the order of `blames`. */
export function changesOf(
  { before, after, edits, events }: Transition,
  blames: readonly Blame[],
  sides: { before: Excerpt; after: Excerpt },
): Change[] {
  const describe = (edit: Edit): Change => {
    const { id, text, function: owner } = itemOf(edit);
    const was = edit.kind === 'changed' ? edit.before!.text : undefined;
    return {
      kind: edit.kind,
      text,
      was,
      by: edit.by?.text,
      function: owner,
      beforeLine: sides.before.lineOf(before.items.get(id)?.line ?? 0),
      afterLine: sides.after.lineOf(after.items.get(id)?.line ?? 0),
      wrong: false,
      origin: originOf(edit.event?.frames),
    };
  };

  const wrong = blames.map((blame): Change => {
    const { id, text } = itemOf(blame.edit);
    const change = { ...describe(blame.edit), wrong: true, why: blame.why, origin: originOf(eventOf(blame)?.frames) };
    if (edits.includes(blame.edit)) return change;
    // It was found between two folds, and the step went on from there.
    const final = after.items.get(id);
    if (final && blame.edit.after)
      return {
        ...change,
        text: final.text,
        ...(final.shape !== blame.edit.after.shape && { why: `as \`${text}\`, ${blame.why}` }),
      };
    const heir =
      after.items.get(blame.edit.by?.id ?? 0) ??
      after.items.get(lastReplacement(id, replacementsIn(events, before), after)?.to ?? 0);
    const afterLine = change.beforeLine ? undefined : sides.after.lineOf(heir?.line ?? 0);
    const later = blame.edit.after ? `; the step later folds it ${heir ? `into \`${heir.text}\`` : 'away'}` : '';
    return { ...change, afterLine, why: blame.why + later };
  });
  const blamed = new Set(blames.map(({ edit }) => itemOf(edit).id));
  const others = edits.filter((edit) => !blamed.has(itemOf(edit).id));
  return [...wrong, ...others.slice(0, mostChanges).map(describe)];
}
