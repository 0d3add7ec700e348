// Converts values to the bytes that hold them in memory, and back.
import type { DataLayout } from '../../layout';
import type { Type } from '../../model';
import { ones } from './bits';
import { nullPointer, Pointer, PointerByte, undefByte, type Byte } from './objects';
import { anyValue, knownOf, MAYBE_POISON, openOf, poison, UNDEF, vague, Vague, type Bits } from './vague';
import { membersOf, traitsOf, type Scalar, type Value } from './values';

type Lane = Bits | typeof poison;

export const plainByte = (byte: Byte): Lane => (byte instanceof PointerByte ? byte.bits : byte);

/** Cuts the same bits into lanes of another width, as `bitcast` does. */
export function recut(lanes: Lane[], from: number, to: number, bigEndian: boolean): Lane[] {
  let [known, open, poisoned, undef, doubtful] = [0n, 0n, 0n, 0n, 0n];
  lanes.forEach((lane, index) => {
    const shift = BigInt(from * (bigEndian ? lanes.length - 1 - index : index));
    if (lane === poison) return void (poisoned |= ones(from) << shift);
    known |= knownOf(lane) << shift;
    if (typeof lane === 'bigint') return;
    open |= lane.open << shift;
    if (lane.traits & UNDEF) undef |= lane.open << shift;
    if (lane.traits & MAYBE_POISON) doubtful |= ones(from) << shift;
  });
  const result: Lane[] = [];
  for (let at = 0; at < lanes.length * from; at += to) {
    const part = (bits: bigint) => bits && (bits >> BigInt(at)) & ones(to);
    const traits = (part(undef) ? UNDEF : 0) | (part(doubtful) ? MAYBE_POISON : 0);
    result.push(part(poisoned) ? poison : vague(part(known), part(open), traits));
  }
  return bigEndian ? result.reverse() : result;
}

/** Values to the bytes that hold them, and back. */
export class Codec {
  constructor(
    private readonly layout: DataLayout,
    private readonly coversAll: boolean,
    /** It is unsettled whether bytes stored as a pointer can be loaded as a number, or the other way round. */
    private readonly doubtsPunning: boolean,
    private readonly addressOf: (pointer: Pointer, bits: number) => Bits,
  ) {}

  /** Its members with their offsets, unless it is a scalar or a vector whose lanes share bytes. */
  partsOf(type: Type): [Type, number][] | undefined {
    const { layout } = this;
    if (type.kind === 'struct') return type.fields.map((field, index) => [field, layout.offsetsOf(type)[index]!]);
    if (type.kind !== 'array' && type.kind !== 'vector') return undefined;
    const stride = type.kind === 'array' ? layout.sizeOf(type.element) : layout.bitsOf(type.element) / 8;
    return Number.isInteger(stride) ? membersOf(type)!.map((member, index) => [member, index * stride]) : undefined;
  }

  encode(value: Value, type: Type): Byte[] {
    const { layout } = this;
    const [size, bits] = [layout.storeSizeOf(type), layout.bitsOf(type)];
    if (value instanceof Pointer) {
      const parts = recut([this.addressOf(value, bits)], bits, 8, layout.bigEndian) as Bits[];
      return parts.map((part, index) => new PointerByte(value, index, part));
    }
    let whole = value as Lane;
    if (Array.isArray(value)) {
      const parts = this.partsOf(type);
      if (parts) {
        const bytes = new Array<Byte>(size).fill(this.coversAll ? anyValue(8, UNDEF | MAYBE_POISON) : undefByte);
        parts.forEach(([member, offset], index) => {
          this.encode(value[index]!, member).forEach((byte, at) => (bytes[offset + at] = byte));
        });
        return bytes;
      }
      // One poison lane need not spoil the others in its byte.
      const lanes = (this.coversAll ? value : value.map((lane) => (lane === poison ? 0n : lane))) as Lane[];
      whole = recut(lanes, bits / value.length, bits, layout.bigEndian)[0]!;
    }
    if (bits < size * 8 && whole !== poison && this.coversAll) {
      whole = vague(knownOf(whole), openOf(whole) | (ones(size * 8) ^ ones(bits)), traitsOf(whole) | UNDEF);
    }
    return recut([whole], size * 8, 8, layout.bigEndian);
  }

  decode(bytes: Byte[], type: Type): Value {
    const { layout } = this;
    const parts = this.partsOf(type);
    if (parts) return parts.map(([part, at]) => this.decode(bytes.slice(at, at + layout.storeSizeOf(part)), part));
    const [first] = bytes;
    if (type.kind === 'ptr' && first instanceof PointerByte) {
      const belongs = (byte: Byte, index: number) =>
        byte instanceof PointerByte && byte.pointer === first.pointer && byte.index === index;
      if (bytes.every(belongs)) return first.pointer;
    }
    const bits = layout.bitsOf(type);
    const isPunned =
      type.kind === 'ptr' ? bytes.some((byte) => byte !== 0n) : bytes.some((byte) => byte instanceof PointerByte);
    if (isPunned && this.doubtsPunning && type.kind !== 'vector') return anyValue(bits, MAYBE_POISON | UNDEF);
    let whole = recut(bytes.map(plainByte), 8, bytes.length * 8, layout.bigEndian)[0]!;
    if (bits < bytes.length * 8 && whole !== poison) {
      // Loading an `i1` that was not stored as one gives an undefined result.
      const isForeign = this.coversAll && knownOf(whole) > ones(bits);
      whole = vague(
        knownOf(whole) & ones(bits),
        openOf(whole) & ones(bits),
        traitsOf(whole) | (isForeign ? MAYBE_POISON : 0),
      );
    }
    if (type.kind === 'vector') return recut([whole], bits, bits / type.length, layout.bigEndian);
    return type.kind === 'ptr' ? pointerFrom(whole) : whole;
  }
}

export function pointerFrom(address: Lane): Scalar {
  if (address === poison || address instanceof Vague) return address;
  return address === 0n ? nullPointer : new Pointer(address, 'unknown');
}
