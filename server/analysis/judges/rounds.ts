import type { Compilation, Compiled } from '../stages/types';
import type { IrEvent } from '../../toolchain/coverage/origin-log';
import type { Coverage } from '../../toolchain/coverage/types';
import { withLocalsNumbered, withoutComments } from '../../ir/text';
import { repeatingEnd } from '../search/repeats';

/** Writes that a compile makes round after round. */
export interface Rounds {
  /** They bring the code back to what it was. Otherwise it may grow, or the compile may be getting somewhere. */
  isCycle: boolean;
  /** When the first whole round starts. */
  start: number;
  /** The writes of that round. Each group leaves the code whole again. */
  rewrites: IrEvent[][];
  /** The writes of the round after it. */
  next: IrEvent[];
  /** About how many rounds the long run made. */
  count: number;
}

/** In blocks. Tracing is slow, so the start of the compile is tried alone at first. */
const tracedLengths = [2 ** 18, 2 ** 20, 2 ** 22];
/** A constant may change its sign in each round, so the code can take several to come back. This covers 1 to 4, and 6. */
const roundsApart = 12;

/** `long` is the same compile with its coverage, ended in a loop. Undefined where no such writes are traced. */
export async function findRounds(compilation: Compilation, long: Compiled): Promise<Rounds | undefined> {
  const { coverage } = long;
  if (!coverage?.timing) return undefined;
  for (const blockLimit of tracedLengths) {
    const log = await traceUpTo(blockLimit, compilation);
    if (!log?.before || log.isFull) return undefined;
    const rounds = wholeRoundsIn(log.events);
    if (!rounds || isOnlyTrying(rounds[1]!) || !lastsThrough(rounds[1]!, coverage)) continue;
    const [start, end] = [rounds[0]!.at(-1)!.time, rounds[roundsApart]!.at(-1)!.time];
    const [early, late] = await Promise.all([start, end].map((time) => codeAt(time, compilation)));
    if (!early || !late) return undefined;
    const isCycle = comparable(early) === comparable(late);
    const count = Math.floor((roundsApart * (coverage.timing.end - start)) / (end - start));
    return { isCycle, start, rewrites: rewritesIn(rounds[1]!), next: rounds[2]!, count };
  }
  return undefined;
}

const traceUpTo = async (blockLimit: number, compilation: Compilation) =>
  (await compilation.compile({ probe: { origins: true, blockLimit } })).origins;

/** The module with its ids, just after the writes of this time. */
export const codeAt = async (time: number, compilation: Compilation) => (await traceUpTo(time + 1, compilation))?.after;

const comparable = (module: string) => withLocalsNumbered(withoutComments(module));

const likeness = ({ aspect, frames }: IrEvent) => [aspect, ...frames.map(({ block }) => block)].join();

/** The earliest rounds of the writes that repeat up to the end. Each round ends with a rewrite. */
function wholeRoundsIn(events: IrEvent[]): IrEvent[][] | undefined {
  const repeating = repeatingEnd(events.map(likeness), roundsApart + 3);
  if (!repeating) return undefined;
  const { start, period } = repeating;
  const first = start + rewritesIn(events.slice(start, start + 2 * period))[0]!.length;
  const roundAt = (index: number) => events.slice(first + index * period, first + (index + 1) * period);
  return Array.from({ length: roundsApart + 1 }, (_, index) => roundAt(index));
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
function isOnlyTrying(round: IrEvent[]): boolean {
  const created = new Set(round.filter(({ aspect }) => aspect === 'created').map(({ id }) => id));
  return round.every(({ id }) => created.has(id));
}

/** Whether the calls that make these writes still run at the end. Those outside the loop ran only before it. */
function lastsThrough(round: IrEvent[], { blocks, timing }: Coverage): boolean {
  const calls = new Set(round.flatMap(({ frames }) => frames.map(({ block }) => block)));
  const inLoop = timing!.last.filter((last, at) => calls.has(blocks[at]) && last > round[0]!.time);
  return inLoop.length > 0 && inLoop.every((last) => last > 0.9 * timing!.end);
}
