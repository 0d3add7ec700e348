// Generates and mutates input values.
import type { Random } from '../../../base/random';
import { floatFormats, type FloatFormat } from '../../floats';
import type { DataLayout } from '../../layout';
import { instructionsOf, type IrFunction, type Operand, type Type } from '../../model';
import { ones, signBit, signed } from '../machine/bits';
import { inputAnchor, inputObjectName, inputObjects, type Given, type Place } from '../machine/world';
import { withCell, type Cell, type Input, type Supply } from './inputs';

/** Two numbers that a run compared. */
export type Hint = [bigint, bigint];

const smallFloats = [0, 1, 2, 0.5, 3, 1.5, 2.5, 0.1, 10];
/** Where conversions to integers start to overflow or round. */
const boundaryFloats = [255, 256, 65536, 2 ** 24 + 2, 2 ** 31, 2 ** 32, 2 ** 63];
const plainFloats = [...smallFloats, ...boundaryFloats, Infinity, NaN];

/** Makes up values that are likely to matter to some functions. */
export class Candidates {
  private readonly integers: bigint[];
  private readonly floats: number[];

  constructor(
    functions: IrFunction[],
    private readonly globals: string[],
    private readonly layout: DataLayout,
    private readonly random: Random,
  ) {
    const [integers, floats] = [new Set([0n, 1n]), new Set([0, 1])];
    const collect = (operand: Operand) => {
      const { type } = operand;
      if (operand.kind === 'list') operand.elements.forEach(collect);
      else if (operand.kind === 'splat') collect(operand.element);
      else if (operand.kind !== 'number') return;
      else if (type.kind === 'float') floats.add(floatFormats[type.name].toNumber(operand.bits));
      else if (type.kind === 'int') integers.add(signed(operand.bits, type.bits)).add(operand.bits);
    };
    for (const it of functions) {
      for (const { operands } of instructionsOf(it)) operands.forEach(collect);
      for (const [, ...bounds] of it.text.matchAll(/range\(i\d+ (-?\d+), (-?\d+)/g))
        for (const bound of bounds) integers.add(BigInt(bound));
    }
    [this.integers, this.floats] = [[...integers], [...floats]];
  }

  /** `oddness` is the chance of poison, null or an alias. An input's numbers are often all of one kind. */
  supply(oddness: number): Supply {
    const usualKind = this.chance(0.5) ? this.below(10) : undefined;
    return (type, used) => {
      if (this.chance(oddness / 3)) return 'poison';
      const related = used.slice(-24).filter((cell) => cell.type.text === type.text && cell.value !== 'poison');
      if (type.kind === 'ptr') return this.place(type, used, related, oddness);
      const other = related.length > 0 ? (this.random.pick(related).value as bigint) : 0n;
      const kind = usualKind !== undefined && this.chance(0.8) ? usualKind : this.below(10);
      if (type.kind === 'float') return this.float(floatFormats[type.name], kind, other);
      const bits = this.layout.bitsOf(type);
      return (bits <= 2 ? this.bits(bits) : this.integer(bits, kind, other)) & ones(bits);
    };
  }

  /** Whole numbers of a few bits multiply and add to ties, which the least denormal then breaks. Others as `supply`. */
  supplyNearTies(): Supply {
    const usual = this.supply(0);
    return (type, used) => {
      if (type.kind !== 'float') return usual(type, used);
      const format = floatFormats[type.name];
      const whole = () => format.fromNumber(Number(this.bits(1 + this.below(Math.min(53, format.fractionBits + 1)))));
      return (this.chance(0.3) ? 1n : whole()) | (this.chance(0.3) ? format.signBit : 0n);
    };
  }

  /** A neighbour of an input. With a hint, one that may turn that comparison. */
  varied(parent: Input, hints: Hint[]): Input {
    let input: Input = { cells: parent.cells, extents: {}, seed: this.below(2 ** 30) };
    if (input.cells.length === 0) return input;
    do {
      const [from, to] = hints.length > 0 && this.chance(0.5) ? this.random.shuffled(this.random.pick(hints)) : [];
      const holder = from !== undefined && this.chance(0.7) ? input.cells.findIndex((cell) => cell.value === from) : -1;
      // Arguments come first, and matter more than any one place in memory.
      const index =
        holder >= 0 ? holder : this.below(this.chance(0.5) ? Math.min(6, input.cells.length) : input.cells.length);
      const { type, value, at } = input.cells[index]!;
      const step =
        from === undefined
          ? this.nudge()
          : (to! - from) * (this.chance(0.8) ? 1n : -1n) + (this.chance(0.5) ? 0n : this.nudge());
      let next: Given;
      if (value === 'poison' || (from === undefined && this.chance(0.7))) next = this.supply(0.4)(type, input.cells);
      else if (typeof value === 'bigint') next = (value + step) & ones(this.layout.bitsOf(type));
      else next = { ...value, offset: signed(value.offset + step, this.layout.bitsOf(type)) };
      if (!at || next !== 'poison') input = withCell(input, index, next);
    } while (this.chance(0.35));
    return input;
  }

  private integer(bits: number, kind: number, other: bigint): bigint {
    const { random } = this;
    const near = (value: bigint) => (this.chance(0.5) ? value : value + this.nudge());
    const constant = random.pick(this.integers);
    switch (kind) {
      case 0:
        return BigInt(this.below(5) - 1);
      case 1:
        return BigInt(this.below(this.chance(0.5) ? 10 : 70));
      case 2:
        return near(random.pick([0n, -1n, signBit(bits), ones(bits - 1)]));
      case 3:
        return near(constant);
      case 4: {
        const second = random.pick(this.integers);
        const shifted = 1n << (constant & 127n);
        const limit = random.pick([ones(bits), ones(bits - 1), -signBit(bits)]);
        const ofOne = [-constant, -constant, ~constant, shifted];
        const ofTwo = [constant + second, constant - second, constant ^ second];
        const bounds = [limit - constant, limit / (constant || 1n), constant / (second || 1n)];
        return near(random.pick([...ofOne, ...ofTwo, ...bounds]));
      }
      case 5:
        return near(
          (this.chance(0.7) ? 1n : -1n) <<
            BigInt(this.chance(0.5) ? this.below(bits) : random.pick([7, 8, 15, 16, 31, 32])),
        );
      case 6:
        return this.chance(0.6)
          ? near(other)
          : random.pick([-other, ~other, other + constant, other * 2n, other ^ signBit(bits)]);
      case 7:
        return this.bits(1 + this.below(bits)) * (this.chance(0.5) ? 1n : -1n);
      default:
        return this.bits(bits);
    }
  }

  private float(format: FloatFormat, kind: number, other: bigint): bigint {
    const { infinity, quietBit, fractionMask, signBit } = format;
    const largest = infinity - 1n;
    let value = other;
    if (kind < 2) value = this.random.pick([0n, 0n, infinity, infinity | quietBit, format.fromNumber(1)]);
    else if (kind < 4) value = format.fromNumber(this.random.pick(plainFloats));
    else if (kind < 6)
      value = format.fromNumber(this.random.pick(this.floats)) + (this.chance(0.7) ? 0n : this.nudge());
    else if (kind === 7)
      value = this.random.pick([1n, fractionMask, fractionMask + 1n, largest, infinity | 1n, infinity | quietBit | 1n]);
    else if (kind === 8) value = format.fromNumber(this.random.next() * 2 ** (this.below(24) - 8));
    else if (kind === 9) value = this.bits(format.bits);
    value = (this.chance(0.4) ? value ^ signBit : value) & ones(format.bits);
    return format.isValid(value) ? value : 0n;
  }

  private place(type: Type, used: Cell[], related: Cell[], oddness: number): Place {
    const bits = this.layout.bitsOf(type);
    const taken = new Set(used.slice(0, 200).map(({ value }) => typeof value === 'object' && value.object));
    const names = Array.from({ length: inputObjects }, (_, index) => inputObjectName(index));
    const object = names.find((name) => !taken.has(name)) ?? this.random.pick(names);
    if (!this.chance(oddness * 1.5)) return { object, offset: 0n };
    const other = related.length > 0 ? (this.random.pick(related).value as Place) : { object, offset: 0n };
    const small = BigInt(this.random.pick([1, 2, 4, 4, 8, 8, 16]) * (this.below(7) - 3));
    switch (this.below(8)) {
      case 0:
        return { offset: 0n };
      case 1:
        return { offset: this.integer(bits, this.below(6), 0n) & ones(bits) };
      case 2:
        return other;
      case 3:
        return { ...other, offset: other.offset + small };
      case 4: {
        // The same address, with another provenance.
        const anchor = other.object?.startsWith('object') ? inputAnchor(other.object, bits) : 0n;
        return { object, offset: anchor + other.offset - inputAnchor(object, bits) };
      }
      case 5:
        return this.globals.length > 0 && type.text === 'ptr'
          ? { object: this.random.pick(this.globals), offset: 0n }
          : other;
      default:
        return { object, offset: small };
    }
  }

  private bits(count: number): bigint {
    let value = 0n;
    for (let made = 0; made < count; made += 32) value = (value << 32n) | BigInt(this.below(2 ** 32));
    return value & ones(count);
  }

  private nudge = () => this.random.pick([1n, -1n, 1n, -1n, 2n, -2n]);
  private below = (limit: number) => Math.floor(this.random.next() * limit);
  private chance = (probability: number) => this.random.next() < probability;
}
