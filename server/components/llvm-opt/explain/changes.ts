// Turns a pass's edits into the changes that a report lists.
import type { Change } from '../../../base/protocol/explanation';
import { isPoisonConstant } from '../../../ir/text';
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
    const { edit, why } = blame;
    const { id, text } = itemOf(edit);
    // An old value that takes another's place is no new poison, even if it is poison.
    const bringsPoison = edit.after ? blame.bringsPoison : isPoisonConstant(edit.by?.text ?? '');
    const change = { ...describe(edit), wrong: true, why, bringsPoison, origin: originOf(eventOf(blame)?.frames) };
    if (edits.includes(edit)) return change;
    // It was found between two folds, and the step went on from there. Poison in either form of it counts.
    const final = after.items.get(id);
    if (final && edit.after) {
      const isSame = final.shape === edit.after.shape;
      const earlier = { why: `as \`${text}\`, ${why}`, bringsPoison: bringsPoison || text.includes('poison') };
      return { ...change, text: final.text, ...(!isSame && earlier) };
    }
    const heir =
      after.items.get(edit.by?.id ?? 0) ??
      after.items.get(lastReplacement(id, replacementsIn(events, before), after)?.to ?? 0);
    const afterLine = change.beforeLine ? undefined : sides.after.lineOf(heir?.line ?? 0);
    if (!edit.after) return { ...change, afterLine };
    const later = `${why}; the step later folds it ${heir ? `into \`${heir.text}\`` : 'away'}`;
    return { ...change, afterLine, why: later, bringsPoison: bringsPoison || heir?.text.includes('poison') };
  });
  const blamed = new Set(blames.map(({ edit }) => itemOf(edit).id));
  const others = edits.filter((edit) => !blamed.has(itemOf(edit).id));
  return [...wrong, ...others.slice(0, mostChanges).map(describe)];
}
