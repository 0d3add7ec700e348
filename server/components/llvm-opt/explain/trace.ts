// Runs opt while recording each write to the IR.
import type { Compiled, Stage, Variant } from '../../../analysis/stages/types';
import type { IrEvent, OriginLog } from '../../../toolchain/coverage/origin-log';
import { editsBetween, type Edit } from './edits';
import { readListing, type Listing } from './listing';
import { originOf } from './origin';

/** Two states of a module, and how one became the other. */
export interface Transition {
  before: Listing;
  after: Listing;
  events: IrEvent[];
  edits: Edit[];
}

export interface Trace extends Transition {
  held: OriginLog['held'];
  objects: OriginLog['objects'];
  /** The compile that was traced, which times in `events` refer to. */
  variant: Variant;
}

export function transition(before: Listing, after: Listing, events: IrEvent[] = []): Transition {
  return { before, after, events, edits: editsBetween(before, after, events) };
}

/** The same compile as `plain` with its origins recorded, or why that cannot be had. */
export async function trace(stage: Stage, plain: Compiled): Promise<Trace | string> {
  const variant = { ...plain.variant, probe: { origins: true } };
  const { origins, output, crash } = await stage.compile(variant);
  if (origins?.isFull) return 'the module is too large to trace. `faultline reduce` makes it smaller';
  if (!origins?.before) {
    return 'this opt cannot trace changes. That needs `-passes=`, not the legacy pass manager, and a toolchain from `faultline prepare` with static libraries, of an LLVM that Faultline knows';
  }
  if (output !== plain.output || crash?.signature !== plain.crash?.signature || !origins.after) {
    return 'the step behaves differently when it is traced, as it may after a use of freed memory';
  }
  const { before, after, events, held, objects } = origins;
  return { ...transition(readListing(before), readListing(after), events), held, objects, variant };
}

const keyOf = (event?: IrEvent) => event && [event.id, event.aspect, originOf(event.frames)[0]?.line].join();

/** What `longer` did beyond `shorter`. Undefined where they made instructions in different orders, and ids differ. */
export function beyond(shorter: Trace, longer: Trace): Trace | undefined {
  const differs = (event: IrEvent, index: number) => keyOf(event) !== keyOf(longer.events[index]);
  const found = shorter.events.findIndex(differs);
  const shared = found < 0 ? shorter.events.length : found;
  if (shorter.events.slice(shared).some(({ id, aspect }) => aspect === 'created' && shorter.after.items.has(id)))
    return undefined;
  return { ...longer, ...transition(shorter.after, longer.after, longer.events.slice(shared)) };
}
