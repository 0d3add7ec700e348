// Works out which instructions a pass created, changed, replaced or erased.
import { groupBy } from '../../../analysis/ranking/types';
import type { Change } from '../../../base/protocol/explanation';
import type { Aspect, IrEvent } from '../../../toolchain/coverage/origin-log';
import { isDefinition, nameOf, type Item, type Listing } from './listing';

/** What a step did to one instruction. */
export interface Edit {
  kind: Change['kind'];
  before?: Item;
  after?: Item;
  /** What took the place of a replaced one. */
  by?: { id: number; text: string };
  /** The write that made this change. */
  event?: IrEvent;
  /** The last write to its flags, attributes or metadata. */
  flagsEvent?: IrEvent;
}

export const itemOf = (edit: Edit): Item => (edit.after ?? edit.before)!;

/** For each instruction that lost its users, the last write that gave one of them something else. */
export function replacementsIn(events: readonly IrEvent[], before: Listing): Map<Item['id'], IrEvent> {
  const created = new Set(events.filter(({ aspect }) => aspect === 'created').map(({ id }) => id));
  const replaces = (event: IrEvent) =>
    event.aspect === 'operand' && (before.items.has(event.from) || created.has(event.from)) && !setsOneOperand(event);
  return new Map(events.filter(replaces).map((event) => [event.from, event]));
}

/** That changes the user, and does not claim that the two operands are equal. */
function setsOneOperand({ frames }: IrEvent): boolean {
  const calls = (name: RegExp) => frames.some((frame) => name.test(frame.function));
  return calls(/::(set(Arg)?Operand|replaceOperand|replaceUse|swapOperands|swap)$/) && !calls(/::replaceUsesOfWith$/);
}

/** Follows an instruction through all that replaced it in turn, to one that is in `listing`, an argument or a constant. */
export function lastReplacement(id: Item['id'], replacements: Map<Item['id'], IrEvent>, listing: Listing) {
  let last: IrEvent | undefined;
  for (const seen = new Set(); !listing.items.has(id) && replacements.has(id) && !seen.has(id); id = last.to) {
    seen.add(id);
    last = replacements.get(id)!;
  }
  return last && (last.to <= 0 || listing.items.has(last.to)) ? last : undefined;
}

/** In the order of the text, with the instructions that are gone last. */
export function editsBetween(before: Listing, after: Listing, events: readonly IrEvent[]): Edit[] {
  const byId = groupBy<IrEvent, Item['id']>(events, ({ id }) => id);
  const last = (id: Item['id'], ...aspects: Aspect[]) => byId.get(id)?.findLast((it) => aspects.includes(it.aspect));
  const replacements = replacementsIn(events, before);
  const now = (id: number) => lastReplacement(id, replacements, after);
  const hasMoved = moveTest(before, after, (id) => now(id)?.to ?? id);

  const present = [...after.items.values()].flatMap((item): Edit[] => {
    const { id } = item;
    const old = before.items.get(id);
    const flagsEvent = last(id, 'flags');
    if (!old)
      return isDefinition(item) ? [] : [{ kind: 'created', after: item, event: last(id, 'created'), flagsEvent }];
    // A user follows what replaced its operand, and that is the operand's change.
    const followed = old.operands.map((operand) => now(operand)?.to ?? operand);
    const followsOperand = followed.some((operand, index) => operand !== old.operands[index]);
    const isOwn = (event: IrEvent) =>
      event.aspect === 'operand'
        ? !now(event.from) || setsOneOperand(event)
        : event.aspect === 'flags' || event.aspect === 'detail';
    const own = byId.get(id)?.findLast(isOwn);
    const readsOtherwise = old.shape !== item.shape && (own !== undefined || !followsOperand);
    const event = readsOtherwise || followed.join() !== item.operands.join() ? own : undefined;
    const placed = last(id, 'placed');
    if (readsOtherwise || event) return [{ kind: 'changed', before: old, after: item, event, flagsEvent }];
    return placed && hasMoved(old, item) ? [{ kind: 'changed', before: old, after: item, event: placed }] : [];
  });

  const gone = [...before.items.values()].flatMap((old): Edit[] => {
    if (after.items.has(old.id) || isDefinition(old)) return [];
    const final = lastReplacement(old.id, replacements, after);
    if (!final) return [{ kind: 'erased', before: old, event: last(old.id, 'erased') }];
    const by = { id: final.to, text: final.constant ?? nameOf(final.to, after) ?? 'another value' };
    return [{ kind: 'replaced', before: old, by, event: replacements.get(old.id) }];
  });
  return [...present, ...gone];
}

/** Splitting or merging blocks gives instructions another block, but leaves them before the same terminator. */
function moveTest(before: Listing, after: Listing, now: (id: number) => number) {
  const placesIn = (listing: Listing, other: Listing) => {
    const places = new Map<Item['id'], { next?: Item['id']; terminator: number }>();
    for (const block of groupBy(listing.items.values(), (item) => item.block).values()) {
      const staying = block.filter(({ id }) => other.items.has(id));
      const terminator = now(Number(block.at(-1)!.id));
      staying.forEach(({ id }, index) => places.set(id, { next: staying[index + 1]?.id, terminator }));
    }
    return places;
  };
  const [earlier, later] = [placesIn(before, after), placesIn(after, before)];
  return (old: Item, item: Item) => {
    const [from, to] = [earlier.get(old.id)!, later.get(item.id)!];
    return old.block === item.block ? from.next !== to.next : from.terminator !== to.terminator;
  };
}
