import type { DataLayout } from '../../layout';
import type { IrFunction } from '../../model';
import type { Random } from '../../../base/random';
import type { CallEvent } from '../calls/unknown';
import { allowsAll, anyEffects, mayCapture } from './effects';
import { execute } from './execute';
import { createGlobal, type SharedAddresses } from './globals';
import { Memory, type MemoryObject } from './memory';
import type { Code, Op, Program } from './program';
import { notModelled, Stop, undefinedBehaviour, unsure } from './stop';
import { identical, Pointer, poison, Vague, type Bits, type Value } from './values';
import type { World } from './world';

export interface Frame {
  code: Code;
  values: Value[];
  /** Objects with a higher number were made during this call. */
  serial: number;
  stack: MemoryObject[];
  running: boolean;
}

export interface Observer {
  /** `operands` of a phi are only the one that it took, whose index is `edge`. A branch's `edge` is the one it takes. */
  executed(op: Op, operands: Value[], result: Value, frame: Frame, edge?: number): void;
  accessed?(object: MemoryObject, offset: number, size: number, writes: boolean): void;
}

/** Goes through every sequence of choices, one in each run. */
export class Choices {
  private readonly made: { taken: number; among: number }[] = [];
  private position = 0;

  choose(among: number): number {
    return (this.made[this.position++] ??= { taken: 0, among }).taken;
  }

  /** False when all have been gone through. */
  advance(): boolean {
    this.position = 0;
    while (this.made.length > 0 && ++this.made.at(-1)!.taken === this.made.at(-1)!.among) this.made.pop();
    return this.made.length > 0;
  }
}

export interface RunOptions {
  world: World;
  addresses: SharedAddresses;
  /**
   * With `Choices`, the runs together cover all that the code may do, and perhaps more: open results are `Vague`.
   * With `Random`, the run is one thing that the code may do.
   */
  choices: Choices | Random;
  steps: number;
  /** Globals hold their initial values. */
  fromStart?: boolean;
  /** There is no outside: an unknown function or variable is not modelled. */
  wholeProgram?: boolean;
  /** The variables that an unknown function may write. */
  sharedVariables?: string[];
  /** By index, the arguments whose memory it may write too, as the caller may have told it of them. */
  sharedArguments?: number[];
  observer?: Observer;
}

const deepestCall = 400;

/** One execution, and all its state. */
export class Run {
  readonly layout: DataLayout;
  readonly world: World;
  readonly coversAll: boolean;
  readonly observer?: Observer;
  readonly memory: Memory;
  readonly frames: Frame[] = [];
  /** Those whose function may not access all memory. */
  readonly limitedFrames: Frame[] = [];
  readonly events: CallEvent[] = [];
  /** What it has printed, a character for each byte. */
  output = '';
  steps = 0;
  /** Counts all that changes anything but a frame's values. */
  effects = 0;
  hasChosen = false;
  /** Whether it has frozen undef or poison. */
  hasFrozen = false;
  /** Why some result was taken to be anything at all. */
  blindSpot?: string;
  /** The instruction that is running, and its operands. */
  op?: Op;
  operands: Value[] = [];
  arguments: Value[] = [];
  result?: Value;
  stop?: Stop;
  private readonly globals = new Map<string, Value>();

  constructor(
    readonly program: Program,
    readonly options: RunOptions,
  ) {
    this.layout = program.layout;
    this.world = options.world;
    this.observer = options.observer;
    this.coversAll = options.choices instanceof Choices;
    this.memory = new Memory(this);
  }

  /** Calls the function, and leaves a `result` or a `stop`. */
  start(entry: IrFunction, makeArguments: (run: Run) => Value[]): this {
    try {
      this.arguments = makeArguments(this);
      this.result = this.call(entry, this.arguments);
    } catch (stop) {
      if (!(stop instanceof Stop)) throw stop;
      this.stop = stop;
    }
    return this;
  }

  call(callee: IrFunction, args: Value[]): Value {
    if (this.frames.length >= deepestCall) throw new Stop('out of steps', 'calls too deeply');
    const code = this.program.codeOf(callee);
    const frame: Frame = {
      code,
      values: new Array<Value>(code.slots),
      serial: this.memory.serial,
      stack: [],
      running: true,
    };
    this.spend(code.slots >> 4);
    callee.parameters.forEach(({ name, attributes }, index) => {
      const value = code.parameters[index]?.(this, args[index]!, `takes ${name} as`) ?? args[index]!;
      if (this.coversAll && value === poison && !mayCapture(attributes)) unsure('may capture poison');
      const copied = attributes.get('byval');
      const own = copied ? this.copyOf(value, copied, Number(attributes.get('align') ?? 0), name, frame) : value;
      // It is unsettled whether the attributes that limit access hold for a copy too.
      frame.values[index] =
        copied && !this.coversAll ? own : this.memory.aliasing.restrict(own, name, attributes, frame);
      if (this.coversAll) frame.serial = this.memory.serial;
    });
    const isLimited = !allowsAll(code.effects, anyEffects);
    this.frames.push(frame);
    if (isLimited) this.limitedFrames.push(frame);

    const returned = execute(this, frame);
    if (callee.attributes.has('noreturn')) undefinedBehaviour('returns from a noreturn function');
    for (const object of frame.stack) object.alive = false;
    const result = code.result?.(this, returned, 'returns') ?? returned;
    const promised = callee.parameters.findIndex(({ attributes }) => attributes.has('returned'));
    if (this.coversAll && promised >= 0 && !identical(result, args[promised])) unsure('breaks a `returned` attribute');

    this.frames.pop();
    if (isLimited) this.limitedFrames.pop();
    frame.running = false;
    this.memory.aliasing.leave(frame, result);
    return result;
  }

  global(name: string): Value {
    if (!this.globals.has(name)) createGlobal(this, name, (pointer) => this.globals.set(name, pointer));
    return this.globals.get(name)!;
  }

  spend(steps: number): void {
    if ((this.steps += steps) > this.options.steps) throw new Stop('out of steps', 'runs for too long');
  }

  choose(among: number): number {
    const { choices } = this.options;
    this.effects++;
    this.hasChosen = true;
    return choices instanceof Choices ? choices.choose(among) : Math.floor(choices.next() * among);
  }

  /** One of the values that it stands for. Only for a run that need not cover them all. */
  settle(value: Bits): bigint {
    if (!(value instanceof Vague)) return value;
    const { known, open } = value;
    const picked = [0n, open, open & -open, open & ~(open >> 1n)][this.choose(5)];
    return known | (picked ?? open & (BigInt(this.choose(2 ** 32)) * 0x9e3779b97f4a7c15n));
  }

  nullIsValid(space = 0): boolean {
    const accessed = this.op?.instruction.operands.some(({ type }) => type.text.includes('addrspace'));
    return (
      space !== 0 || accessed || this.frames.some(({ code }) => code.source.attributes.has('null_pointer_is_valid'))
    );
  }

  private copyOf(pointer: Value, typeText: string, align: number, name: string, frame: Frame): Pointer {
    const type = this.program.module.typeOf(typeText);
    if (type.kind === 'other') notModelled(`the type ${type.text}`);
    const size = this.layout.sizeOf(type);
    const object = this.memory.allocate(name, 'stack', size, align || this.layout.alignOf(type));
    this.memory.read(pointer, size, 1).forEach((byte, offset) => object.bytes.set(offset, byte));
    frame.stack.push(object);
    return new Pointer(object.anchor, object);
  }
}
