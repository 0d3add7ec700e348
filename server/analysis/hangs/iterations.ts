// Finds the rewrites of the IR that a compile in a loop keeps making.
import { withLocalsNumbered, withoutComments } from '../../ir/text';
import type { IrEvent } from '../../toolchain/coverage/origin-log';
import type { Coverage } from '../../toolchain/coverage/types';
import type { Compilation, Compiled } from '../stages/types';
import { loopIn } from './loop';
import { repeatingEnd } from './repeats';

/** Writes that a compile makes again and again. */
export interface Iterations {
  /** They bring the code back to what it was. Otherwise it may grow, or the compile may be getting somewhere. */
  isCycle: boolean;
  /** When the first whole iteration starts. */
  start: number;
  /** The writes of that iteration. Each group leaves the code whole again. */
  rewrites: IrEvent[][];
  /** The writes of the iteration after it. */
  next: IrEvent[];
  /** About how many iterations the long run made. */
  count: number;
}

/** In blocks. Tracing is slow, so the start of the compile is tried alone at first. */
const tracedLengths = [2 ** 18, 2 ** 20, 2 ** 22, 2 ** 24, 2 ** 26];
/** A constant may change its sign in each iteration, so the code can take several to come back. This covers 1 to 4, and 6. */
const iterationsApart = 12;

/** `long` is the same compile with its coverage, ended in a loop. Undefined where no such writes are traced. */
export async function findIterations(compilation: Compilation, long: Compiled): Promise<Iterations | undefined> {
  const { coverage } = long;
  if (!coverage?.timing) return undefined;
  // The longer ones are for a loop that starts late.
  const latest = Math.max(2 ** 22, 8 * (loopIn(long.sampled())?.since ?? 0));
  for (const blockLimit of tracedLengths.filter((length) => length <= latest)) {
    const log = await traceUpTo(blockLimit, compilation);
    if (!log?.before || log.isFull) return undefined;
    const iterations = wholeIterationsIn(log.events);
    if (!iterations || isOnlyTrying(iterations[1]!) || !lastsThrough(iterations[1]!, coverage)) continue;
    const [start, end] = [iterations[0]!.at(-1)!.time, iterations[iterationsApart]!.at(-1)!.time];
    const [early, late] = await Promise.all([start, end].map((time) => codeAt(time, compilation)));
    if (!early || !late) return undefined;
    const isCycle = comparable(early) === comparable(late);
    const count = Math.floor((iterationsApart * (coverage.timing.end - start)) / (end - start));
    return { isCycle, start, rewrites: rewritesIn(iterations[1]!), next: iterations[2]!, count };
  }
  return undefined;
}

const traceUpTo = async (blockLimit: number, compilation: Compilation) =>
  (await compilation.compile({ probe: { origins: true, blockLimit } })).origins;

/** The module with its ids, just after the writes of this time. */
export const codeAt = async (time: number, compilation: Compilation) => (await traceUpTo(time + 1, compilation))?.after;

const comparable = (module: string) => withLocalsNumbered(withoutComments(module));

const likeness = ({ aspect, frames }: IrEvent) => [aspect, ...frames.map(({ block }) => block)].join();

/** The earliest iterations of the writes that repeat up to the end. Each iteration ends with a rewrite. */
function wholeIterationsIn(events: IrEvent[]): IrEvent[][] | undefined {
  const repeating = repeatingEnd(events.map(likeness), iterationsApart + 3);
  if (!repeating) return undefined;
  const { start, period } = repeating;
  const first = start + rewritesIn(events.slice(start, start + 2 * period))[0]!.length;
  const iterationAt = (index: number) => events.slice(first + index * period, first + (index + 1) * period);
  return Array.from({ length: iterationsApart + 1 }, (_, index) => iterationAt(index));
}

/** A rewrite ends by erasing what it has left dead. Where nothing is erased, it ends as other code starts to write. */
function rewritesIn(events: IrEvent[]): IrEvent[][] {
  const isErasure = ({ aspect }: IrEvent) => aspect === 'erased';
  const erases = events.some(isErasure);
  const groups: IrEvent[][] = [];
  events.forEach((event, index) => {
    const last = events[index - 1];
    if (!last || (erases ? isErasure(last) && !isErasure(event) : writerOf(last) !== writerOf(event))) groups.push([]);
    groups.at(-1)!.push(event);
  });
  return groups;
}

/** The innermost call in a pass or an analysis. */
const writerOf = ({ frames }: IrEvent) => frames.find(({ path }) => path && !path.includes('/IR/'))?.block;

/** A long search may build code and throw it away at each step, and still come to an end. */
function isOnlyTrying(iteration: IrEvent[]): boolean {
  const created = new Set(iteration.filter(({ aspect }) => aspect === 'created').map(({ id }) => id));
  return iteration.every(({ id }) => created.has(id));
}

/** Whether the calls that make these writes still run at the end. Those outside the loop ran only before it. */
function lastsThrough(iteration: IrEvent[], { blocks, timing }: Coverage): boolean {
  const calls = new Set(iteration.flatMap(({ frames }) => frames.map(({ block }) => block)));
  const inLoop = timing!.last.filter((last, at) => calls.has(blocks[at]) && last > iteration[0]!.time);
  return inLoop.length > 0 && inLoop.every((last) => last > 0.9 * timing!.end);
}
