// Decides whether one run refines another.
import { floatFormats } from '../../floats';
import type { Type } from '../../model';
import { plainByte } from '../machine/bytes';
import { objectOf, Pointer, PointerByte, type Byte, type MemoryObject } from '../machine/objects';
import type { CallEvent, Run, View } from '../machine/run';
import { knownOf, NAN, openOf, poison, UNDEF, Vague } from '../machine/vague';
import { mayBePoison, membersOf, traitsOf, type Scalar, type Value } from '../machine/values';
import type { Entry } from './entries';

/** Something that the target does, and the source does not. */
export type Difference =
  | { kind: 'stop' | 'result' | 'output' | 'ending' }
  /** `argument` is absent where the calls are to different functions, or one side makes none. */
  | { kind: 'call'; event: number; argument?: number }
  | { kind: 'memory'; event?: number; places: [Place, Place]; bytes: [Byte, Byte] };

type Place = [object: string, offset: number];

function allowsScalar(source: Scalar, target: Scalar, type?: Type): boolean {
  if (source === target || mayBePoison(source)) return true;
  if (type?.text === 'x86_fp80' && typeof source === 'bigint' && !floatFormats.x86_fp80.isValid(source)) return true;
  // LLVM takes a pointer to a dead stack object for poison.
  const object = objectOf(source);
  if (object?.kind === 'stack' && !object.alive) return true;
  if (source === poison || target === poison) return false;
  if (target instanceof Vague && !(traitsOf(source) & UNDEF)) return false;
  const given = target instanceof Pointer ? target.address : target;
  if (source instanceof Pointer) {
    if (object && !object.isShared) return true;
    const isSameObject =
      !object ||
      source.address === 0n ||
      (target as Pointer).object === 'unknown' ||
      objectOf(target)?.name === object.name;
    return given === source.address && isSameObject;
  }
  if (traitsOf(source) & NAN && type?.kind === 'float' && !floatFormats[type.name].isNan(knownOf(given))) return false;
  return (((knownOf(given) ^ knownOf(source)) | openOf(given)) & ~openOf(source)) === 0n;
}

/** Whether the source's value stands for the target's. */
export function allows(source: Value, target: Value, type?: Type): boolean {
  if (!Array.isArray(source) || !Array.isArray(target)) {
    return !Array.isArray(source) && !Array.isArray(target) && allowsScalar(source, target, type);
  }
  const members = type && membersOf(type);
  return source.length === target.length && source.every((lane, at) => allows(lane, target[at]!, members?.[at]));
}

function allowsByte(source: Byte, target: Byte): boolean {
  if (source instanceof PointerByte) {
    if (objectOf(source.pointer)?.isShared === false) return allowsScalar(source.pointer, plainByte(target));
    if (
      target instanceof PointerByte &&
      target.index === source.index &&
      target.pointer.address === source.pointer.address
    ) {
      return allowsScalar(source.pointer, target.pointer);
    }
  }
  return allowsScalar(plainByte(source), plainByte(target));
}

/** How many of the source's calls the target has to make, or undefined if the run shows nothing. */
export function bindingEvents({ stop, events }: Run): number | undefined {
  if (!stop || stop.kind === 'exit') return events.length;
  // What goes wrong later does not happen if a call never returns.
  return events.findLastIndex((event) => event.mayBeLast) + 1 || undefined;
}

/** `unclear` where either run stopped before it showed what it does. */
export function compareRuns(source: Run, target: Run, { before, unstable }: Entry): Difference | 'same' | 'unclear' {
  const count = bindingEvents(source);
  if (count === undefined) return 'unclear';
  const stopped = target.stop && target.stop.kind !== 'exit';
  const failure = () => (/^(undefined|endless)$/.test(target.stop!.kind) ? ({ kind: 'stop' } as const) : 'unclear');
  for (let event = 0; event < count; event++) {
    if (event >= target.events.length) return stopped ? failure() : { kind: 'call', event };
    const difference = compareEvents(source, target, event);
    if (difference) return difference;
  }
  if (source.stop && source.stop.kind !== 'exit') return 'same';
  if (target.events.length > count) return { kind: 'call', event: count };
  if (stopped) return failure();
  if (source.output !== target.output) return { kind: 'output' };
  if (source.stop && target.stop && source.stop.details.status === target.stop.details.status) return 'same';
  if (source.stop || target.stop) return { kind: 'ending' };
  if (!allows(source.result!, target.result!, before.result)) return { kind: 'result' };

  const viewsOf = ({ memory }: Run) =>
    new Map([...memory.named].map(([name, object]) => [name, { object, bytes: object.bytes }]));
  const isCompared = (object: MemoryObject) =>
    object.kind === 'input' ||
    (object.kind === 'global' && source.program.module.globals.has(object.name)) ||
    (object.kind === 'internal' && !unstable.has(object.name) && isStillRead(object.name, source, target));
  return compareMemory(source, target, viewsOf(source), viewsOf(target), isCompared) ?? 'same';
}

/** A pass that sees the whole module may drop the stores to an internal variable that nothing reads, or retype it. */
function isStillRead(name: string, source: Run, target: Run): boolean {
  const [before, after] = [source, target].map(({ program }) => program.module.globals.get(name));
  if (!before || !after || before.type.text !== after.type.text || after.kind !== 'global') return false;
  return target.program.loadedGlobals.has(name);
}

function compareEvents(source: Run, target: Run, event: number): Difference | undefined {
  const [before, after] = [source.events[event]!, target.events[event]!];
  if (before.callee !== after.callee || before.args.length !== after.args.length) return { kind: 'call', event };
  if (source.output.slice(0, before.printed) !== target.output.slice(0, after.printed)) return { kind: 'output' };
  for (const [argument, value] of before.args.entries()) {
    // A callee never sees the address of what is passed by value.
    const isCopied = before.passed[argument]?.size !== undefined;
    const type = before.op.instruction.operands[argument]!.type;
    if (!isCopied && !allows(value, after.args[argument]!, type)) return { kind: 'call', event, argument };
    const difference = comparePassed(target, before, after, argument);
    if (difference) return { ...difference, event };
  }
  if (!before.visible || !after.visible) return undefined;
  const { views, hidden } = before.visible;
  const isCompared = ({ name }: MemoryObject) => !hidden.has(name) && !after.visible!.hidden.has(name);
  const difference = compareMemory(source, target, views, after.visible.views, isCompared);
  return difference && { ...difference, event };
}

/** The two sides may pass different objects, so only what the source wrote is compared, from the pointer on. */
function comparePassed(target: Run, before: CallEvent, after: CallEvent, argument: number) {
  const [mine, theirs] = [before.passed[argument], after.passed[argument]];
  if (!mine || !theirs) return undefined;
  const from = mine.object.offsetOf((before.args[argument] as Pointer).address);
  const shift = theirs.object.offsetOf((after.args[argument] as Pointer).address) - from;
  for (const [offset, byte] of mine.bytes) {
    const at = offset + shift;
    if (offset < from || offset >= from + (mine.size ?? Infinity) || at < theirs.object.from || at >= theirs.object.to)
      continue;
    const other = theirs.bytes.get(at) ?? target.memory.initialByte(theirs.object, at);
    if (!allowsByte(byte, other))
      return memoryDifference([mine.object.name, offset], [theirs.object.name, at], byte, other);
  }
  return undefined;
}

function compareMemory(
  source: Run,
  target: Run,
  before: Map<string, View>,
  after: Map<string, View>,
  isCompared: (object: MemoryObject) => boolean,
) {
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [mine, theirs] = [before.get(name), after.get(name)];
    const offsets = new Set([...(mine?.bytes.keys() ?? []), ...(theirs?.bytes.keys() ?? [])]);
    if (offsets.size === 0 || !isCompared((mine ?? theirs)!.object)) continue;
    // A side that never met the object left it as the other side found it.
    const initial = (offset: number) =>
      mine ? source.memory.initialByte(mine.object, offset) : target.memory.initialByte(theirs!.object, offset);
    for (const offset of offsets) {
      const byte = mine?.bytes.get(offset) ?? initial(offset);
      const other =
        theirs?.bytes.get(offset) ?? (theirs ? target.memory.initialByte(theirs.object, offset) : initial(offset));
      if (!allowsByte(byte, other)) return memoryDifference([name, offset], [name, offset], byte, other);
    }
  }
  return undefined;
}

const memoryDifference = (before: Place, after: Place, byte: Byte, other: Byte): Difference & { kind: 'memory' } => ({
  kind: 'memory',
  places: [before, after],
  bytes: [byte, other],
});
