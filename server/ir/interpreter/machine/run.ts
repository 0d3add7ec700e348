// The state of one execution, and the form of the code that it executes.
import type { Random } from '../../../base/random';
import type { DataLayout } from '../../layout';
import type { Attributes, Instruction, IrFunction, Module } from '../../model';
import type { AliasTags } from './alias-tags';
import { allowsAll, anyEffects, capturesOf, type Effects } from './effects';
import { Memory, type AccessObserver, type SharedAddresses } from './memory';
import { Pointer, type Activation, type Byte, type MemoryObject } from './objects';
import type { Rules } from './rules';
import { notModelled, Stop, undefinedBehaviour, unsure } from './stop';
import { poison, Vague, type Bits } from './vague';
import { identical, type Value } from './values';
import type { World } from './world';

export type Semantics = (run: Run, operands: Value[]) => Value;
export type Constant = (run: Run) => Value;

/** Makes poison of a value that breaks it, or is undefined behaviour. `verb` is "returns", "passes" or the like. */
export type Constraint = (run: Run, value: Value, verb: string) => Value;

/** An instruction, ready to run. */
export interface Op {
  instruction: Instruction;
  /** Unique in its program. */
  id: number;
  /** Of its result, among the frame's values. */
  slot: number;
  /** Each a slot or a constant. A call's are its arguments, then its bundles' operands, and last its callee. */
  operands: (number | Constant)[];
  semantics: Semantics;
  /** The blocks of its labels. */
  targets: number[];
}

/** A function, ready to run. */
export interface Code {
  source: IrFunction;
  blocks: { phis: Op[]; body: Op[]; terminator: Op }[];
  slots: number;
  effects: Effects;
  hasReorderableLoop: boolean;
  parameters: (Constraint | undefined)[];
  result?: Constraint;
}

/** A module, ready to run. The translation is made of operations on a run, so a run knows it only by this. */
export interface Executable {
  readonly module: Module;
  readonly layout: DataLayout;
  readonly tags: AliasTags;
  readonly rules: Rules;
  /** Those that some instruction loads from by name. */
  readonly loadedGlobals: Set<string>;
  codeOf(source: IrFunction): Code;
  execute(run: Run, frame: Frame): Value;
  createGlobal(run: Run, name: string, register: (pointer: Value) => void): void;
}

export interface Frame extends Activation {
  code: Code;
  values: Value[];
  stack: MemoryObject[];
}

/** What an object held at some moment. */
export interface View {
  object: MemoryObject;
  bytes: Map<number, Byte>;
  /** The range that may be looked at, where that is not all. */
  size?: number;
}

/** A call to an unknown function that has effects. Both sides must make the same ones, in the same order. */
export interface CallEvent {
  callee: string;
  op: Op;
  args: Value[];
  /** What each pointer argument shows the callee. */
  passed: (View | undefined)[];
  /** The written objects that it can reach by itself, and the names of those that it cannot. */
  visible?: { views: Map<string, View>; hidden: Set<string> };
  printed: number;
  /** The program may end in this call, so that nothing after it counts. */
  mayBeLast: boolean;
}

export interface Observer extends AccessObserver {
  /** `operands` of a phi are only the one that it took, whose index is `edge`. A branch's `edge` is the one it takes. */
  executed(op: Op, operands: Value[], result: Value, frame: Frame, edge?: number): void;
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
  /** Without them, every global may lie anywhere. */
  addresses?: SharedAddresses;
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
  readonly coversAll: boolean;
  /** It is the source of a comparison, and so is held to every promise that a pass might rely on. */
  readonly isSource: boolean;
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
    readonly program: Executable,
    readonly options: RunOptions,
  ) {
    this.layout = program.layout;
    this.coversAll = options.choices instanceof Choices;
    this.isSource = this.coversAll && !options.wholeProgram;
    this.memory = new Memory(this);
  }

  /** Calls the function, and leaves a `result` or a `stop`. */
  start(entry: IrFunction, makeArguments: (run: Run) => Value[]): this {
    try {
      this.arguments = makeArguments(this);
      this.result = this.call(entry, this.arguments);
    } catch (stop) {
      if (!(stop instanceof Stop)) throw stop;
      const breaksPromise = stop.kind === 'exit' && this.isSource && this.isPromised('willreturn');
      this.stop = breaksPromise ? new Stop('unsure', 'never returns, against willreturn') : stop;
    }
    return this;
  }

  call(callee: IrFunction, args: Value[]): Value {
    if (this.frames.length >= deepestCall) throw new Stop('out of steps', 'calls too deeply');
    const code = this.program.codeOf(callee);
    const values = new Array<Value>(code.slots);
    const frame: Frame = {
      code,
      values,
      serial: this.memory.serial,
      stack: [],
      running: true,
      site: this.op?.instruction,
    };
    if (this.isSource && callee.attributes.has('norecurse') && this.frames.some((it) => it.code === code))
      unsure('recurses, against norecurse');
    this.spend(code.slots >> 4);
    callee.parameters.forEach(({ name, attributes }, index) => {
      const value = code.parameters[index]?.(this, args[index]!, `takes ${name} as`) ?? args[index]!;
      if (this.coversAll && value === poison && !capturesOf(attributes).elsewhere) unsure('may capture poison');
      const copied = attributes.get('byval');
      const own = copied ? this.copyOf(value, copied, Number(attributes.get('align') ?? 0), name, frame) : value;
      // It is unsettled whether the attributes that limit access hold for a copy too.
      values[index] = copied && !this.coversAll ? own : this.memory.aliasing.restrict(own, name, attributes, frame);
      if (this.coversAll) frame.serial = this.memory.serial;
    });
    const isLimited = !allowsAll(code.effects, anyEffects);
    this.frames.push(frame);
    if (isLimited) this.limitedFrames.push(frame);
    if (this.isSource) callee.parameters.forEach(({ attributes }, index) => this.rewrite(values[index]!, attributes));

    const returned = this.program.execute(this, frame);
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

  /** Whether a function that is running, or the call of it, has this attribute. */
  isPromised(attribute: string, frames = this.frames): boolean {
    return frames.some(
      ({ code, site }) => code.source.attributes.has(attribute) || site?.call?.attributes.has(attribute),
    );
  }

  global(name: string): Value {
    if (!this.globals.has(name)) this.program.createGlobal(this, name, (pointer) => this.globals.set(name, pointer));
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

  /** The value itself in a run that covers all choices, and otherwise one of those that it stands for. */
  concrete<T extends Value>(value: T): T | bigint {
    return value instanceof Vague && !this.coversAll ? this.settle(value) : value;
  }

  nullIsValid(space = 0): boolean {
    const accessed = this.op?.instruction.operands.some(({ type }) => type.text.includes('addrspace'));
    return (
      space !== 0 || accessed || this.frames.some(({ code }) => code.source.attributes.has('null_pointer_is_valid'))
    );
  }

  /** `writable` covers the bytes that other attributes make dereferenceable. */
  private rewrite(value: Value, attributes: Attributes): void {
    if (!attributes.has('writable') || !(value instanceof Pointer) || value.address === 0n) return;
    const pointee = attributes.get('sret') ?? attributes.get('byref');
    const size = Math.max(
      pointee ? this.layout.storeSizeOf(this.program.module.typeOf(pointee)) : 0,
      ...['dereferenceable', 'dereferenceable_or_null'].map((name) => Number(attributes.get(name) ?? 0)),
    );
    if (size > 0) this.memory.rewrite(value, size);
  }

  private copyOf(pointer: Value, typeText: string, align: number, name: string, frame: Frame): Pointer {
    const type = this.program.module.typeOf(typeText);
    if (type.kind === 'other') notModelled(`the type ${type.text}`);
    const size = this.layout.sizeOf(type);
    const object = this.memory.allocate(name, 'stack', size, align || this.layout.alignOf(type));
    this.memory.readByValue(pointer, size).forEach((byte, offset) => object.bytes.set(offset, byte));
    frame.stack.push(object);
    return object.base;
  }
}
