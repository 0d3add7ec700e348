// The coverage-guided search for a counterexample in one function.
import { Random } from '../../../base/random';
import type { IrFunction } from '../../model';
import type { Observer, Run } from '../machine/run';
import { Candidates, type Hint } from './candidates';
import { Guide } from './guide';
import type { Cell, Input } from './inputs';
import { isWrong, type Attempt, type Pair } from './pair';

interface Searched {
  wrong?: Attempt;
  /** The inputs on which both sides could be compared. */
  compared: number;
  steps: number;
  /** What was not modelled, or why nothing could be compared. */
  gap?: string;
}

const firstLimit = 1500;
/** Where nothing has been comparable for this long, nothing will be. */
const patience = 400;

export function candidatesFor({ source, target, entry, sharedVariables }: Pair, random: Random): Candidates {
  const functions = [source, target].flatMap(({ module }) =>
    [...entry.reached].flatMap((name): IrFunction | [] => module.functions.get(name) ?? []),
  );
  return new Candidates(functions, sharedVariables, source.layout, random);
}

/** The same input, in objects no larger than the source needed. */
function tightened(input: Input, { memory }: Run): Input | undefined {
  const objects = [...memory.named.values()].filter((object) => object.kind === 'input');
  if (objects.length === 0) return undefined;
  const empty = input.seed & 1;
  return { ...input, extents: Object.fromEntries(objects.map((it) => [it.name, it.needed ?? [empty, empty]])) };
}

/** Every combination of values, poison too, if they are numbers and few enough. */
function* everyInput(cells: Cell[], most: number): Generator<Input, boolean> {
  const counts = cells.map(({ type }) =>
    type.kind === 'int' || type.kind === 'float' ? 2 ** type.bits + 1 : Infinity,
  );
  const total = counts.reduce((product, count) => product * count, 1);
  for (let number = 0; total <= most && number < total; number++) {
    let rest = number;
    const varied = cells.map((cell, index): Cell => {
      const [count, digit] = [counts[index]!, rest % counts[index]!];
      rest = Math.floor(rest / count);
      return { ...cell, value: digit < count - 1 ? BigInt(digit) : cell.at ? 0n : 'poison' };
    });
    yield { cells: varied, extents: {}, seed: number };
  }
  return total <= most;
}

/** Looks for an input on which the target is wrong, until `budget` steps are spent. */
export function search(pair: Pair, budget: number, seed: number): Searched {
  const random = new Random(seed);
  const candidates = candidatesFor(pair, random);
  const guide = new Guide();
  const observers: [Observer, Observer] = [guide.observer(0), guide.observer(1)];
  const kept: { input: Input; hints: Hint[] }[] = [];
  const found: Searched = { compared: 0, steps: 0 };
  let [spent, tried, limit, mostCells, hasChosen] = [0, 0, firstLimit, 0, false];
  let obstacle: string | undefined;

  const attempt = (input: Input, oddness: number): Attempt => {
    guide.reset();
    const made = pair.attempt(input, candidates.supply(oddness), limit, observers);
    const { source, target } = made;
    spent += made.steps + made.input.cells.length * 4;
    tried++;
    mostCells = Math.max(mostCells, made.input.cells.length);
    hasChosen ||= target?.hasChosen ?? false;
    found.gap ??= made.gap;
    if (isWrong(made)) found.wrong = made;
    else if (made.outcome === 'same') found.compared++;
    else {
      const { stop, op } = target ?? source;
      const isUnreachable = stop?.kind === 'undefined' && op?.instruction.opcode === 'unreachable';
      const why = isUnreachable ? 'reaches `unreachable`' : (stop?.why ?? 'has too many choices');
      obstacle = `a ${target ? 'target' : 'source'} that ${why}`;
    }
    if (guide.isNew) kept.push({ input: made.input, hints: guide.hints });
    if (source.stop?.kind === 'out of steps' && source.steps > limit && found.compared === 0) {
      limit = Math.max(limit, Math.min(limit * (made.input.cells.length === 0 ? 16 : 2), (budget - spent) / 2));
    }
    return made;
  };
  const goesOn = () => !found.wrong && spent < budget && (found.compared > 0 || tried < patience);
  const fresh = (): Input => ({ cells: [], extents: {}, seed: Math.floor(random.next() * 2 ** 30) });

  const first = attempt(fresh(), 0);
  let isExhausted = false;
  if (first.source.stop?.kind !== 'out of steps' && !found.wrong) {
    const { cells } = first.input;
    const all = everyInput(cells, budget / (first.steps + cells.length * 4));
    let next = all.next();
    for (; !next.done && !found.wrong && spent < budget * 2; next = all.next()) attempt(next.value, 0);
    isExhausted = next.done === true && next.value === true && mostCells === cells.length;
  }
  // Only the target's own choices are then left to vary.
  const lastTry = isExhausted ? tried + (hasChosen ? 100 : 0) : Infinity;
  while (goesOn() && tried < lastTry) {
    const parent =
      tried > 12 && kept.length > 0 && random.next() < 0.6
        ? random.pick(kept.slice(random.next() < 0.5 ? -4 : 0))
        : undefined;
    const input = parent ? candidates.varied(parent.input, parent.hints) : fresh();
    const before = limit;
    const made = attempt(input, tried < 6 ? 0 : random.pick([0, 0, 0.1, 0.4]));
    if (mostCells === 0 && !hasChosen && limit === before) break;
    const tight =
      made.outcome === 'same' &&
      (guide.isNew || tried < 8 || random.next() < 0.2) &&
      tightened(made.input, made.source);
    if (tight) attempt(tight, 0);
  }
  if (found.compared === 0) found.gap ??= `${obstacle} on every input that was tried`;
  return { ...found, steps: spent };
}
