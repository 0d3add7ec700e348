// Lists the changes in a report's explanation, and the lines of the compiler that they name.
import type { Explanation } from '../../server/base/protocol/explanation';
import type { ShownChange } from '../../server/base/protocol/panel';
import type { Report } from '../../server/base/protocol/report';
import type { LineMap } from './line-map';

/** A line as the report numbers it. */
export interface Place {
  path: string;
  line: number;
}

/** The wrong ones come first. */
export function changesOf(explanation: Explanation | undefined): ShownChange[] {
  const { changes = [], handling } = explanation ?? {};
  const inHand = handling && { ...handling, kind: 'handled' as const, wrong: true, why: 'in hand at the failure' };
  const wrong = changes.filter((change) => change.wrong);
  const all = [...wrong, ...(inHand ? [inHand] : []), ...changes.filter((change) => !change.wrong)];
  // One that was only moved reads as it did.
  return all.map((change, index) => ({
    ...change,
    index,
    ...('was' in change && change.was === change.text && { was: undefined }),
  }));
}

/** Every line of the compiler that a report names outside its ranking. Those that matter most come first. */
export function placesIn(report: Report, changes = changesOf(report.explanation)): (Place & { hit?: number })[] {
  const { explanation, failure } = report;
  const origins = (wrong: boolean) => changes.flatMap((change) => (change.wrong === wrong ? change.origin : []));
  const frames = failure.stack.flatMap(({ path, line = 1 }) => (path ? [{ path, line }] : []));
  const found = explanation?.findings?.flatMap(({ places }) => places) ?? [];
  return [
    ...origins(true),
    ...found,
    ...(explanation?.branches ?? []),
    ...origins(false),
    ...frames,
    ...(explanation?.transforms ?? []),
  ];
}

/** Tells whether a place of the report has become this line of a file. */
export const isAt = (source: { path: string; now: LineMap }, line: number) => (place: Place) =>
  place.path === source.path && source.now(place.line) === line;

/** The changes that were made by such a place, or by what it called. */
export function changesAt({ explanation }: Report, isHere: (place: Place) => boolean): ShownChange[] {
  return changesOf(explanation).filter(({ origin }) => origin.some(isHere));
}
