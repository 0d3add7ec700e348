import type { Explanation } from '../../server/protocol/explanation';
import type { Report } from '../../server/protocol/report';
import type { LineMap } from './line-map';

/** A line as the report numbers it. */
export interface Place {
  path: string;
  line: number;
}

/** Every line of the compiler that a report names outside its ranking. Those that matter most come first. */
export function placesIn(
  { failure }: Pick<Report, 'failure'>,
  explanation: Pick<Explanation, 'changes' | 'branches'> | undefined,
): (Place & { hit?: number })[] {
  const changes = explanation?.changes ?? [];
  const origins = (wrong: boolean) => changes.flatMap((change) => (change.wrong === wrong ? change.origin : []));
  const frames = failure.stack.flatMap(({ path, line = 1 }) => (path ? [{ path, line }] : []));
  return [...origins(true), ...(explanation?.branches ?? []), ...origins(false), ...frames];
}

/** Tells whether a place of the report has become this line of a file. */
export const isAt = (source: { path: string; now: LineMap }, line: number) => (place: Place) =>
  place.path === source.path && source.now(place.line) === line;

/** The changes that were made by such a place, or by what it called, with their indexes. */
export function changesAt({ explanation }: Report, isHere: (place: Place) => boolean) {
  const changes = explanation?.changes ?? [];
  return changes.flatMap((change, index) => (change.origin.some(isHere) ? [{ change, index }] : []));
}
