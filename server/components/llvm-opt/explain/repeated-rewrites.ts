import type { OptStage } from '../stage';
import type { IrEvent } from '../../../toolchain/coverage/origin-log';
import { codeAt, findRounds } from '../../../analysis/judges/rounds';
import type { Judge } from '../../../analysis/judges/judge';
import type { Blame } from './blame-crash';
import { mostWrong } from './changes';
import { readListing } from './listing';
import { transition, type Transition } from './trace';

/** One round of a pass that keeps making the same changes. `before` is the step's input, and `after` ends the round. */
export interface Round extends Transition {
  isCycle: boolean;
  rewrites: number;
  blames: Blame[];
}

/** Each one takes a traced run. */
const mostRewrites = 24;

export async function roundOf(stage: OptStage, judge: Judge, input: string): Promise<Round | undefined> {
  const rounds = await findRounds(
    stage,
    await stage.compile({ probe: { coverage: true, blockLimit: judge.blockLimit } }),
  );
  if (!rounds || rounds.rewrites.length > mostRewrites) return undefined;
  const { isCycle, start, rewrites, next } = rounds;
  const events = rewrites.flat();
  const times = [start, ...rewrites.map((writes) => writes.at(-1)!.time)];
  const printed = await Promise.all(times.map((time) => codeAt(time, stage)));
  if (printed.includes(undefined)) return undefined;
  const listings = printed.map((text) => readListing(text!));
  const parts = rewrites.map((writes, index) => transition(listings[index]!, listings[index + 1]!, writes));
  // Which of them should give way is a matter of the canonical form, so none is singled out.
  const results = parts.length > mostWrong ? [] : parts.flatMap((part) => resultOf(part, [...events, ...next]) ?? []);
  return {
    before: readListing(input),
    after: listings.at(-1)!,
    events,
    edits: parts.flatMap(({ edits }) => edits),
    isCycle,
    rewrites: parts.length,
    blames: results.map((edit) => ({ edit, why: 'comes again in every round' })),
  };
}

/** Of all that a rewrite makes, what the following ones take away first keeps the loop going. */
function resultOf({ edits, events }: Transition, all: IrEvent[]) {
  const made = new Map(edits.flatMap((edit) => (edit.after ? [[edit.after.id, edit]] : [])));
  const later = all.filter(({ time }) => time > events.at(-1)!.time);
  const [undone] = later.flatMap(({ aspect, id, from }) => made.get(aspect === 'erased' ? id : from) ?? []);
  return undone ?? edits[0];
}
