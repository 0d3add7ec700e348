// Chooses calls of a function, and says what machine code for it must do on each.
import { Random } from '../../base/random';
import { definitionsOf } from '../functions';
import { calleeOf, instructionsOf, intType, scalarOf, shapedLike, type IrFunction, type Type } from '../model';
import { changesHiddenState, regionsOf, type Region } from './call-memory';
import { inputValue } from './calls/unknown';
import { show, showGiven } from './explain/show';
import { ones, signed } from './machine/bits';
import { plainByte } from './machine/bytes';
import type { Byte } from './machine/objects';
import type { Rules } from './machine/rules';
import { Choices, Run } from './machine/run';
import { guarded, invalidIr } from './machine/stop';
import { knownOf, openOf, poison, type Bits } from './machine/vague';
import { mayBePoison, type Value } from './machine/values';
import { Program } from './program';
import { Candidates, type Hint } from './search/candidates';
import { Guide } from './search/guide';
import { GrowingWorld, type Input, type Supply } from './search/inputs';

export type { Region };

/** One call without undefined behaviour. The arguments and the result are the bytes of their slots. */
export interface Call {
  input: Input;
  args: Buffer;
  regions: Region[];
  result: Byte[];
  /** The interpreter's, for a reader. */
  told(): { inputs: { name: string; value: string }[]; result: string };
  decode(result: Buffer): string;
}

export interface Mismatch {
  /** Completes "@f …". */
  problem: string;
  expected: string;
  actual: string;
}

/** How a value lies in the harness's memory. Odd integers are widened, as their loads and stores are a risk of their own. */
export function slotOf(type: Type, isExtended = false): Type {
  const scalar = scalarOf(type);
  if (scalar.kind !== 'int') return type;
  return shapedLike(type, intType(Math.max(isExtended ? 64 : 8, 2 ** Math.ceil(Math.log2(scalar.bits)))));
}

const isExtended = ({ result, resultAttributes: it }: IrFunction) =>
  result.kind === 'int' && (it.has('signext') || it.has('zeroext'));

export const resultSlotOf = (callee: IrFunction) => slotOf(callee.result, isExtended(callee));

const stepsOfOneCall = 4000;
const overhead = 20;
const mostKnown = 16;
/** Where nothing has been comparable for this long, nothing will be. */
const patience = 200;

export class Calls {
  readonly program: Program;

  constructor(ir: string, rules: Rules | undefined, dataLayout: string) {
    this.program = new Program(ir, rules, dataLayout);
  }

  /** As many as `budget` steps give, after those for the `known` inputs. `gap` says why there are none. */
  of(callee: IrFunction, budget: number, known: readonly Input[] = []): { calls: Call[]; gap?: string } {
    return guarded(() => this.search(callee, budget, known)) ?? { calls: [], gap: invalidIr };
  }

  /** The numbers that the module itself passes, as a report's `main` does. */
  private inputsOfCallers({ name, parameters }: IrFunction): Input[] {
    const callers = definitionsOf(this.program.module).filter(({ text }) => text.includes(`${name}(`));
    const calls = callers.flatMap(instructionsOf).filter((instruction) => calleeOf(instruction) === name);
    return calls.slice(0, mostKnown).map(({ operands }) => {
      const cells = parameters.flatMap(({ name, type }, at) => {
        const operand = operands[at];
        return operand?.kind === 'number' ? { name, type, value: operand.bits } : [];
      });
      return { cells, extents: {}, seed: 0 };
    });
  }

  private search(callee: IrFunction, budget: number, given: readonly Input[]) {
    const known = [...given, ...this.inputsOfCallers(callee)];
    const random = new Random(1);
    const candidates = new Candidates([callee], [], this.program.layout, random);
    const guide = new Guide();
    const observer = guide.observer(0);
    const kept: { input: Input; hints: Hint[] }[] = [];
    const [calls, seen] = [[] as Call[], new Set<string>()];
    let [last, gap]: [Call?, string?] = [];
    for (let [spent, tried, repeats] = [0, 0, 0]; spent < budget && repeats < patience; tried++) {
      if (!calls.length && !last && tried >= patience) break;
      const parent = tried > 12 && kept.length > 0 && random.next() < 0.4 ? random.pick(kept) : undefined;
      const start =
        known[tried] ?? (parent ? candidates.varied(parent.input, parent.hints) : { cells: [], extents: {}, seed: 0 });
      const cells = start.cells.filter(({ value }) => value !== 'poison');
      const supply = withoutPoison(
        tried % 4 === 3 ? candidates.supplyNearTies() : candidates.supply(tried < 6 ? 0 : random.pick([0, 0, 0.1])),
      );
      const world = new GrowingWorld({ ...start, cells }, supply, this.program.layout);
      const choices = new Choices();
      guide.reset();
      const run = new Run(this.program, { world, choices, steps: stepsOfOneCall, observer, fromStart: true });
      run.start(callee, () => callee.parameters.map(({ name, type }) => inputValue(run, name, type)));
      const { input } = world;
      spent += Math.min(run.steps, stepsOfOneCall) + overhead + input.cells.length * 4;
      if (guide.isNew) kept.push({ input, hints: guide.hints });

      const key = input.cells
        .map(({ value }) => (typeof value === 'object' ? `${value.object}${value.offset}` : value))
        .join();
      repeats = seen.has(key) ? repeats + 1 : 0;
      if (repeats) continue;
      seen.add(key);
      const call = obstacleIn(run, input, choices) ?? callOf(run, callee, input);
      if (typeof call === 'string') gap ??= call;
      else if (changesHiddenState(run)) last ??= call;
      else calls.push(call);
    }
    return { calls: last ? [...calls, last] : calls, gap };
  }
}

/** A register cannot hold poison. */
function withoutPoison(supply: Supply): Supply {
  return (type, used) => {
    for (;;) {
      const value = supply(type, used);
      if (value !== 'poison') return value;
    }
  };
}

function obstacleIn(run: Run, { cells }: Input, choices: Choices): string | undefined {
  const { stop, events, output } = run;
  if (stop)
    return stop.kind === 'not modelled' ? stop.why : `a function that ${stop.kind === 'exit' ? 'exits' : stop.why}`;
  const isGiven = cells.every(({ name, at }) => at ?? name.startsWith('%'));
  if (events.length > 0 || output || !isGiven) return 'a call of a function that is not defined';
  return choices.advance() ? 'a function that leaves LLVM a choice' : undefined;
}

const fixedBits = (byte: Byte) => {
  const plain = plainByte(byte);
  return mayBePoison(plain) ? 0 : 255 & ~Number(openOf(plain as Bits));
};

function callOf(run: Run, callee: IrFunction, input: Input): Call | string {
  const { codec } = run.memory;
  const slot = resultSlotOf(callee);
  const isSigned = callee.result.kind === 'int' && callee.resultAttributes.has('signext');
  const extended = (value: Value) =>
    !isSigned
      ? value
      : typeof value === 'bigint'
        ? signed(value, run.layout.bitsOf(callee.result)) & ones(run.layout.bitsOf(slot))
        : poison;
  const result = slot.kind === 'void' ? [] : codec.encode(extended(run.result!), slot);
  const regions = regionsOf(run);
  if (!regions) return 'memory that a harness cannot set up';
  const written = regions.flatMap(({ object }) => [...object.bytes.values()]);
  if (![...result, ...written].some(fixedBits)) return run.blindSpot ?? 'a function with no fixed result or effect';
  const bytes = callee.parameters.flatMap(({ type }, index) => codec.encode(run.arguments[index]!, slotOf(type)));
  const shownType = isExtended(callee) ? slot : callee.result;
  return {
    input,
    args: Buffer.from(bytes.map((byte) => Number(knownOf(plainByte(byte) as Bits)))),
    regions,
    result,
    told: () => ({
      inputs: [
        ...callee.parameters.map(({ name, type }, index) => ({ name, value: show(run.arguments[index]!, type).value })),
        ...input.cells.flatMap(({ name, type, value, at }) =>
          at ? { name, value: showGiven(value, type).value } : [],
        ),
      ],
      result: slot.kind === 'void' ? '' : show(extended(run.result!), shownType).value,
    }),
    decode: (actual) => show(codec.decode([...actual].map(BigInt), slot), shownType).value,
  };
}

/** Compares what came back from a call, which is its result and then its regions. Poison allows any value. */
export function mismatchOf(call: Call, returned: Buffer): Mismatch | undefined {
  const firstWrong = (expected: Byte[], from: number) =>
    expected.findIndex((byte, at) => {
      const mask = fixedBits(byte);
      return mask !== 0 && (returned[from + at]! & mask) !== Number(knownOf(plainByte(byte) as Bits));
    });
  if (firstWrong(call.result, 0) >= 0) {
    const [expected, actual] = [call.told().result, call.decode(returned.subarray(0, call.result.length))];
    return { problem: `returns ${actual} instead of ${expected}`, expected, actual };
  }
  let from = call.result.length;
  for (const { object, offset, after } of call.regions) {
    const at = firstWrong(after, from);
    if (at >= 0) {
      const hex = (byte: number | bigint) => `0x${byte.toString(16).padStart(2, '0')}`;
      const [expected, actual] = [hex(knownOf(plainByte(after[at]!) as Bits)), hex(returned[from + at]!)];
      return {
        problem: `leaves ${actual} instead of ${expected} in byte ${offset + at} of ${object.name}`,
        expected,
        actual,
      };
    }
    from += after.length;
  }
  return undefined;
}
