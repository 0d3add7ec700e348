// Explains a hang by the rewrites that one iteration of its loop makes.
import { codeAt, findIterations } from '../../../analysis/hangs/iterations';
import type { Judge } from '../../../analysis/judges/judge';
import type { IrEvent } from '../../../toolchain/coverage/origin-log';
import type { OptStage } from '../stage';
import type { Blame } from './blame-crash';
import { mostWrong } from './changes';
import { readListing } from './listing';
import type { Trace } from './trace';
import { beyond, trace, transition, type Transition } from './trace';

/** One iteration of a pass that keeps making the same changes. `before` is the step's input, and `after` ends the iteration. */
export interface Iteration extends Transition {
  isCycle: boolean;
  rewrites: number;
  blames: Blame[];
}

/** Each one takes a traced run. */
const mostRewrites = 24;

export async function iterationOf(stage: OptStage, judge: Judge, input: string): Promise<Iteration | undefined> {
  const iterations = await findIterations(
    stage,
    await stage.compile({ probe: { coverage: true, blockLimit: judge.blockLimit } }),
  );
  if (!iterations || iterations.rewrites.length > mostRewrites) return undefined;
  const { isCycle, start, rewrites, next } = iterations;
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
    blames: results.map((edit) => ({ edit, why: 'is made again in every iteration' })),
  };
}

/** Of all that a rewrite makes, what the following ones take away first keeps the loop going. */
function resultOf({ edits, events }: Transition, all: IrEvent[]) {
  const made = new Map(edits.flatMap((edit) => (edit.after ? [[edit.after.id, edit]] : [])));
  const later = all.filter(({ time }) => time > events.at(-1)!.time);
  const [undone] = later.flatMap(({ aspect, id, from }) => made.get(aspect === 'erased' ? id : from) ?? []);
  return undone ?? edits[0];
}

/** What InstCombine still changes in the iteration that should only confirm its fixpoint. */
export async function lateRewrites(stage: OptStage, whole: Trace): Promise<Blame[] | undefined> {
  const { sequence } = stage.setup;
  const flags = (steps: readonly number[]) =>
    sequence
      .flags(steps)
      .map((flag) =>
        flag.replace(/(?<!no-)verify-fixpoint/g, 'no-$&').replace(/\binstcombine(?![<\w-])/g, '$&<no-verify-fixpoint>'),
      );
  const lenient = stage.with({ sequence: { ...sequence, flags } }, stage.input);
  const shorter = await trace(lenient, await lenient.compile({ steps: whole.variant.steps }));
  const late = typeof shorter === 'string' ? undefined : beyond(shorter, whole);
  return late?.edits.map((edit) => ({
    edit,
    why: 'comes only in a further iteration, so an earlier fold left work undone',
  }));
}
