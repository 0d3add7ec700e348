// The semantics of getelementptr, pointer casts and icmp.
import { memberOf, scalarOf, type Operation } from '../../model';
import { ones, signed } from '../machine/bits';
import { pointerFrom } from '../machine/bytes';
import { pointerParts } from '../machine/effects';
import { objectOf, Pointer } from '../machine/objects';
import { notModelled } from '../machine/stop';
import { anyValue, MAYBE_POISON, poison, Vague, type Bits } from '../machine/vague';
import { compareLane, resizeLane } from './integers';
import { inheritedTraits, lanewise, widthOf, type Context, type Definition, type LaneSemantics } from './lifting';

function spaceOf({ operands, type }: Operation, { layout, program }: Context) {
  const pointer =
    [operands[0]!.type, type].map(scalarOf).find((it) => it.kind === 'ptr') ?? notModelled('a pointer that is none');
  const { bits, indexBits } = layout.pointer(pointer.space);
  if (bits !== indexBits) notModelled('pointers that are wider than their index');
  if (pointer.space && /(^|-)ni:/.test(program.module.dataLayout)) notModelled('non-integral pointers');
  return { bits, space: pointer.space };
}

const getelementptr: Definition = (operation, context) => {
  const { layout } = context;
  const { bits, space } = spaceOf(operation, context);
  const { flags } = operation;
  if (flags.includes('inrange')) notModelled('inrange');
  const [inbounds, nuw] = [flags.includes('inbounds'), flags.includes('nuw')];
  const nusw = inbounds || flags.includes('nusw');
  let type = operation.elementType!;
  if (/vscale/.test(type.text)) notModelled('scalable vectors');
  const steps = operation.operands.slice(1).map((index, position) => {
    const width = widthOf(index.type);
    if (position > 0 && type.kind === 'struct') {
      const first = index.kind === 'list' ? index.elements[0]! : index.kind === 'splat' ? index.element : index;
      const field = first.kind === 'number' ? Number(first.bits) : 0;
      const fixed = BigInt(layout.offsetsOf(type)[field] ?? 0);
      type = type.fields[field] ?? notModelled('a field that its struct lacks');
      return { width, stride: 0n, fixed };
    }
    const isLane = position > 0 && type.kind === 'vector';
    if (position > 0) type = memberOf(type, 0) ?? notModelled(`an index into ${type.text}`);
    if (type.kind === 'other') notModelled(`the type ${type.text}`);
    return { width, stride: BigInt(isLane ? layout.storeSizeOf(type) : layout.sizeOf(type)), fixed: 0n };
  });

  return lanewise(operation.type, (run, given) => {
    if (given.includes(poison)) return poison;
    const operands = given.map((it) => run.concrete(it));
    if (operands.some((it) => it instanceof Vague)) {
      return anyValue(bits, inheritedTraits(operands) | (flags.length > 0 ? MAYBE_POISON : 0));
    }
    const base = operands[0] instanceof Pointer ? operands[0] : (pointerFrom(operands[0] as bigint) as Pointer);
    const object = objectOf(base);
    const isInside = (address: bigint) => !object || object.spans(object.offsetOf(address), 0);
    let [address, total, moves, staysInside] = [base.address, 0n, false, true];
    for (const [at, { width, stride, fixed }] of steps.entries()) {
      const written = operands[at + 1] as bigint;
      if (written === 0n) continue;
      const index = signed(written, Math.min(width, bits));
      const offset = index * stride + fixed;
      total += offset;
      if (nusw) {
        if (index !== signed(written, width) || offset !== signed(offset, bits) || total !== signed(total, bits))
          return poison;
        if (address + offset < 0n || address + offset > ones(bits)) return poison;
      }
      if (nuw && (written > ones(bits) || address + (index & ones(bits)) * stride + fixed > ones(bits))) return poison;
      address = (address + offset) & ones(bits);
      // An index into a type of no size moves nothing, and LangRef leaves open whether it counts.
      moves ||= offset !== 0n || run.coversAll;
      if (inbounds) staysInside &&= isInside(address);
    }
    if (inbounds && moves) {
      if (!staysInside || !isInside(base.address)) return poison;
      if (!base.object && !run.nullIsValid(space)) return poison;
      if (!object && run.coversAll) return anyValue(bits, MAYBE_POISON);
    }
    // Whether it wraps depends on where the object is.
    const mayWrap = (nusw || nuw) && !inbounds && run.coversAll && object && !object.isShared && !isInside(address);
    return mayWrap ? anyValue(bits, MAYBE_POISON) : base.movedTo(address);
  });
};

/** Whether the answer is the same wherever the objects are that may be anywhere. */
function isDetermined(a: Pointer, b: Pointer, predicate: string): boolean {
  const [first, second] = [objectOf(a), objectOf(b)];
  if ((first?.isShared ?? true) && (second?.isShared ?? true)) return true;
  const isEquality = predicate === 'eq' || predicate === 'ne';
  const within = (pointer: Pointer, size: number) => {
    const object = objectOf(pointer);
    return !!object && object.spans(object.offsetOf(pointer.address), object.kind === 'function' ? 0 : size);
  };
  if (first === second) return isEquality || (predicate[0] === 'u' && within(a, 0) && within(b, 0));
  if (a.address === 0n || b.address === 0n) return predicate[0] !== 's' && (within(a, 0) || within(b, 0));
  // Equal constants and functions may be merged.
  const mayMerge = [first, second].every((it) => it?.constant || it?.kind === 'function');
  return isEquality && !mayMerge && within(a, 1) && within(b, 1) && first!.alive && second!.alive;
}

function comparePointers(operation: Operation, context: Context): LaneSemantics {
  const [predicate, sameSign] = [operation.predicate!, operation.flags.includes('samesign')];
  const { bits } = spaceOf(operation, context);
  const compare = compareLane(predicate, bits, sameSign);
  return (run, operands) => {
    const [a, b] = operands;
    if (run.coversAll && a instanceof Pointer && b instanceof Pointer && !isDetermined(a, b, predicate)) {
      // LLVM may fold each such comparison its own way.
      return anyValue(1, sameSign ? MAYBE_POISON : 0);
    }
    if (a instanceof Pointer && b instanceof Pointer) return compare(run, [a.address, b.address]);
    return compare(run, [run.memory.addressOf(a!, bits), run.memory.addressOf(b!, bits)]);
  };
}

const ptrtoint: Definition = (operation, context) => {
  const { bits } = spaceOf(operation, context);
  const resize = resizeLane('zext', bits, widthOf(operation.type));
  return lanewise(operation.type, (run, [it]) => {
    run.memory.aliasing.captured(it!, operation.opcode === 'ptrtoaddr' ? pointerParts.address : pointerParts.all);
    return resize(run, [run.memory.addressOf(it!, bits)]);
  });
};

export const pointerInstructions: Record<string, Definition> = {
  getelementptr,
  ptrtoint,
  ptrtoaddr: ptrtoint,
  inttoptr(operation, context) {
    const resize = resizeLane('zext', widthOf(operation.operands[0]!.type), spaceOf(operation, context).bits);
    return lanewise(operation.type, (run, operands) => pointerFrom(resize(run, operands) as Bits));
  },
  icmp(operation, context) {
    const { type } = operation.operands[0]!;
    if (scalarOf(type).kind === 'ptr') return lanewise(type, comparePointers(operation, context));
    return lanewise(type, compareLane(operation.predicate!, widthOf(type), operation.flags.includes('samesign')));
  },
};

export const ptrmask: Definition = (operation, context) => {
  const { bits } = spaceOf(operation, context);
  if (widthOf(operation.operands[1]!.type) !== bits) notModelled('a mask that is not as wide as its pointer');
  return lanewise(operation.type, (run, given) => {
    if (given.includes(poison)) return poison;
    const [pointer, mask] = given.map((it) => run.concrete(it));
    if (typeof pointer === 'bigint') return pointerFrom(pointer & (mask as bigint));
    const isFixed = pointer instanceof Pointer && typeof run.memory.addressOf(pointer, bits) === 'bigint';
    return isFixed && typeof mask === 'bigint'
      ? pointer.movedTo(pointer.address & mask)
      : anyValue(bits, inheritedTraits(given));
  });
};
