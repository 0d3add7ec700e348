// The semantics of instructions and intrinsics that access memory.
import { calleeOf, instructionsOf, scalarOf, type IrFunction, type Operation } from '../../model';
import { ones } from '../machine/bits';
import { objectOf, Pointer, type Byte } from '../machine/objects';
import { hasOldFreedom } from '../machine/rules';
import type { Run } from '../machine/run';
import { notModelled, undefinedBehaviour, unsure } from '../machine/stop';
import { anyValue, MAYBE_POISON, poison, UNDEF, Vague } from '../machine/vague';
import { mayBePoison, nothing, scalarsOf, type Scalar, type Value } from '../machine/values';
import { constraintOf, metadataAttributes } from './attributes';
import { floatCombiner } from './floats';
import { extremeLane } from './integer-intrinsics';
import { compareLane, integerLane } from './integers';
import { each, lanewise, widthOf, type Context, type Definition, type LaneSemantics } from './lifting';

/** A size, a mask's lane or the like, on which all that follows depends. */
export function fixedNumber(run: Run, value: Value, what: string): bigint {
  if (value === poison) undefinedBehaviour(`has poison as its ${what}`, true);
  if (value instanceof Vague) return run.coversAll ? unsure(`has a ${what} that is not fixed`) : run.settle(value);
  return value as bigint;
}

const markedObjects = new WeakMap<IrFunction, Set<string>>();

/** An `alloca` whose lifetime is marked is dead until it starts. */
function startsDead({ within, instruction }: Context): boolean {
  if (!markedObjects.has(within!)) {
    const starts = instructionsOf(within!).filter((it) => calleeOf(it)?.startsWith('@llvm.lifetime.start'));
    const marked = starts.flatMap(({ operands }) => operands.flatMap((it) => (it.kind === 'local' ? [it.name] : [])));
    markedObjects.set(within!, new Set(marked));
  }
  return markedObjects.get(within!)!.has(instruction!.result!);
}

function updater(operation: Operation, context: Context): LaneSemantics {
  const [name, type] = [operation.predicate!, scalarOf(operation.type)];
  if (name === 'xchg') return (_, [, value]) => value!;
  const bits = widthOf(type);
  if (/^(add|sub|and|or|xor)$/.test(name)) return integerLane(name, bits);
  if (/^u?(min|max)$/.test(name)) return extremeLane(name.padStart(4, 's'), bits);
  if (name === 'nand')
    return (run, operands) => integerLane('xor', bits)(run, [integerLane('and', bits)(run, operands), ones(bits)]);
  if (!/^f(add|sub|min|max)$/.test(name)) notModelled(`atomicrmw ${name}`);
  return floatCombiner(name, operation, operation.operands[1]!, context);
}

/** With one thread, atomic and volatile accesses are plain ones. */
export const memoryInstructions: Record<string, Definition> = {
  alloca({ elementType, align, type }, context) {
    const { layout, instruction } = context;
    if (/vscale/.test(elementType!.text)) notModelled('scalable vectors');
    if (elementType!.kind === 'other') notModelled(`the type ${elementType!.text}`);
    const [size, isDead] = [layout.sizeOf(elementType!), startsDead(context)];
    const [aligned, space] = [align ?? layout.alignOf(elementType!), type.kind === 'ptr' ? type.space : 0];
    return (run, [count = 1n]) => {
      const total = size * Number(fixedNumber(run, count, 'size'));
      if (total > 2 ** 28) unsure('takes more stack than there may be');
      const object = run.memory.allocate(instruction!.result!, 'stack', total, aligned, space);
      object.alive = !isDead;
      run.frames.at(-1)!.stack.push(object);
      return object.base;
    };
  },
  load({ type, align }, context) {
    const constraint = constraintOf(metadataAttributes(context.instruction, context), type, context);
    const aligned = align ?? context.layout.alignOf(type);
    return (run, [pointer]) => {
      const value = run.memory.load(pointer!, type, aligned, context.instruction);
      return constraint?.(run, value, 'loads') ?? value;
    };
  },
  store({ operands, align }, context) {
    const { type } = operands[0]!;
    const aligned = align ?? context.layout.alignOf(type);
    return (run, [value, pointer]) => {
      run.memory.store(pointer!, value!, type, aligned, context.instruction);
      return nothing;
    };
  },
  fence: () => () => nothing,
  atomicrmw(operation, context) {
    // Unless it says otherwise, an atomic update is aligned to its size.
    const { type, align = context.layout.storeSizeOf(type) } = operation;
    const update = lanewise(type, updater(operation, context));
    return (run, [pointer, value]) => {
      // It may become a loop on a whole word, which poison would spoil.
      if (run.coversAll && scalarsOf(value!).some(mayBePoison)) unsure('updates memory with poison');
      const old = run.memory.load(pointer!, type, align, context.instruction);
      run.memory.store(pointer!, update(run, [old, value!]), type, align, context.instruction);
      return old;
    };
  },
  cmpxchg({ operands, align: given, flags }, { instruction, layout }) {
    const { type } = operands[1]!;
    const align = given ?? layout.storeSizeOf(type);
    const equals = compareLane('eq', widthOf(type));
    return (run, [pointer, expected, value]) => {
      const old = run.memory.load(pointer!, type, align, instruction);
      let succeeds = fixedNumber(run, equals(run, [old, expected] as Scalar[]), 'comparison');
      if (succeeds && flags.includes('weak') && run.choose(2)) succeeds = 0n;
      run.memory.store(pointer!, succeeds ? value! : old, type, align, instruction);
      return [old, succeeds];
    };
  },
};

export function copyBytes(
  run: Run,
  [to, from, length]: Value[],
  mayOverlap: boolean,
  { instruction, program }: Context,
): void {
  const size = Number(fixedNumber(run, length!, 'length'));
  if (size === 0) return;
  const bytes = run.memory.read(from!, size, 1, undefined, instruction);
  if (!mayOverlap && to instanceof Pointer && from instanceof Pointer && to.object === from.object) {
    const distance = Math.abs(Number(to.address - from.address));
    if (distance > 0 && distance < size) undefinedBehaviour('copies between ranges that overlap');
  }
  const fields = run.isSource && instruction && program.tags.copiedFields(instruction);
  // What lies between the fields that `!tbaa.struct` lists is padding, which need not be copied.
  const kept = (byte: Byte, at: number) =>
    !fields || fields.some(({ offset, size }) => at >= offset && at < offset + size)
      ? byte
      : anyValue(8, UNDEF | MAYBE_POISON);
  run.memory.write(to!, bytes.map(kept), 1, instruction);
}

export function setBytes(run: Run, [to, byte, length]: Value[], { instruction }: Context): void {
  const size = Number(fixedNumber(run, length!, 'length'));
  if (size === 0) return;
  run.memory.locate(to!, size, 1, 'writes');
  run.spend(Math.floor(size / 8));
  run.memory.write(to!, new Array<Byte>(size).fill(byte as Byte), 1, instruction);
}

/** The alignment is that of the base, whichever lanes are on. LLVM 22 says that the base may be out of bounds. */
function requireBase(run: Run, base: Value, align: number): void {
  if (align > 1 && !(base instanceof Pointer && run.memory.isAligned(base, align)))
    unsure(`has a base that need not be aligned to ${align}`);
  const object = objectOf(base);
  if (object && hasOldFreedom(run, 21) && !object.spans(object.offsetOf((base as Pointer).address), 0))
    unsure(`has a base outside ${object.name}`);
}

/** `masked.load`, `masked.store`, `masked.gather` and `masked.scatter`. */
const masked =
  (name: string): Definition =>
  ({ type, operands, call }, { layout, instruction }) => {
    const loads = /load|gather/.test(name);
    const element = scalarOf(loads ? type : operands[0]!.type);
    const [pointerAt, stride] = [loads ? 0 : 1, layout.bitsOf(element) / 8];
    if (!Number.isInteger(stride)) notModelled(`${name} of lanes that share bytes`);
    // From LLVM 22, the alignment is an attribute, and no operand.
    const stated = operands.length === 4 ? operands[pointerAt + 1]! : undefined;
    const align = Number(
      stated?.kind === 'number' ? stated.bits : (call!.argumentAttributes[pointerAt]!.get('align') ?? 1),
    );
    return (run, given) => {
      const [pointers, mask] = [given[pointerAt]!, given.at(loads ? -2 : -1) as Value[]];
      if (run.isSource && !Array.isArray(pointers)) requireBase(run, pointers, align);
      const lanes = (given.at(loads ? -1 : 0) as Value[]).map((value, lane) => {
        // LangRef does not say that a poison mask is undefined behaviour.
        if (mask[lane] === poison) unsure('has poison in its mask');
        if (!fixedNumber(run, mask[lane]!, 'mask')) return value;
        const offset = Array.isArray(pointers) ? 0 : lane * stride;
        let pointer = Array.isArray(pointers) ? pointers[lane]! : pointers;
        if (pointer instanceof Pointer) pointer = pointer.movedTo(pointer.address + BigInt(offset));
        const aligned = offset ? Math.min(align, offset & -offset) : align;
        if (loads) return run.memory.load(pointer, element, aligned, instruction);
        run.memory.store(pointer, value, element, aligned, instruction);
        return value;
      });
      return loads ? lanes : nothing;
    };
  };

export const memoryIntrinsics: Record<string, Definition> = {
  ...each('memcpy memcpy.inline memmove', (name) => (_, context) => (run, operands) => {
    copyBytes(run, operands, name === 'memmove', context);
    return nothing;
  }),
  ...each('memset memset.inline', () => (_, context) => (run, operands) => {
    setBytes(run, operands, context);
    return nothing;
  }),
  ...each('lifetime.start lifetime.end', (name) => () => (run, operands) => {
    const pointer = operands.at(-1)!;
    const object = objectOf(pointer);
    if (object?.kind === 'stack' && (pointer as Pointer).address === object.anchor) {
      // Once a pass sees that the marker is this object's, as by inlining, the object is dead until then.
      if (run.isSource && name === 'lifetime.start' && object.alive && object.bytes.size > 0)
        unsure('starts the lifetime of an object that is in use');
      [object.alive, object.bytes] = [name === 'lifetime.start', new Map()];
      run.effects++;
    } else if (run.coversAll && pointer !== poison) unsure('marks the lifetime of what is no stack object');
    return nothing;
  }),
  ...each('masked.load masked.store masked.gather masked.scatter', masked),
};
