// Simplifies the input of a counterexample.
import { floatFormats } from '../../floats';
import { ones, signed } from '../machine/bits';
import type { Given } from '../machine/world';
import { plainest, withCell, type Cell, type Input } from './inputs';
import { isWrong, type Attempt, type Pair } from './pair';

/** Plainer values than the cell's, the plainest first. */
function plainer({ type, value }: Cell): Given[] {
  if (type.kind === 'ptr') {
    if (typeof value !== 'object') return [{ object: 'object1', offset: 0n }];
    return value.offset === 0n ? [] : [{ ...value, offset: 0n }];
  }
  if (type.kind !== 'int' && type.kind !== 'float') return [];
  let ladder: bigint[];
  if (type.kind === 'float')
    ladder = [0, 1, -1, -0, 2, 0.5, Infinity, NaN].map((it) => floatFormats[type.name].fromNumber(it));
  else {
    const number = typeof value === 'bigint' ? signed(value, type.bits) : 1n << BigInt(type.bits);
    const size = number < 0n ? -number : number;
    const fractions = [65536n, 256n, 16n, 2n].map((divisor) => number / divisor);
    const closer = [...fractions, number - number / 4n, number - (number < 0n ? -1n : 1n)];
    const smaller = [0n, 1n, -1n, 2n, -2n, 3n, 4n, ...closer].filter(
      (it) => (it < 0n ? -it : it) < size || (it === size && number < 0n),
    );
    ladder = [...new Set(smaller.map((it) => it & ones(type.bits)))];
  }
  const own = ladder.indexOf(value as bigint);
  return own < 0 ? ladder : ladder.slice(0, own);
}

const mostSweeps = 6;

/** The same kind of wrong behaviour, from small numbers and without what plays no part. */
export function shrink(pair: Pair, found: Attempt, budget: number): Attempt {
  const kindOf = (attempt: Attempt) => isWrong(attempt) && attempt.outcome.kind;
  const limit = found.source.options.steps;
  let [best, spent] = [found, 0];
  const keeps = (input: Input) => {
    if (spent > budget) return false;
    const attempt = pair.attempt(input, plainest, limit);
    spent += attempt.steps;
    if (kindOf(attempt) === kindOf(found)) best = attempt;
    return best === attempt;
  };
  if (Object.keys(best.input.extents).length > 0) keeps({ ...best.input, extents: {} });
  for (let sweep = 0, start: Attempt | undefined; sweep < mostSweeps && start !== best; sweep++) {
    start = best;
    for (let index = 0; index < best.input.cells.length; index++) {
      plainer(best.input.cells[index]!).some((value) => keeps(withCell(best.input, index, value)));
    }
  }
  return best;
}
