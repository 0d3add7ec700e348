// Finds the change of the IR after which one of LLVM's verifiers complains for good.
import { uniqBy } from 'lodash-es';
import { lastOnset } from '../../../analysis/search/last-onset';
import type { Compiled, Stage } from '../../../analysis/stages/types';
import { shorten } from '../../../base/text/phrases';
import type { Found } from './false-answer';
import { inRole } from './false-answer';
import { originOf } from './origin';
import type { Trace } from './trace';

/** What each verifier checks, and the files whose crash its complaint can explain. */
const verifiers: Record<string, { subject: string; files: RegExp }> = {
  IR: { subject: 'The IR is invalid', files: /\/Verifier\.cpp$/ },
  dominators: { subject: 'The dominator tree is out of date', files: /Dom(inators|Tree)\w*\.\w+$/ },
  loops: { subject: 'LoopInfo is out of date', files: /LoopInfo\w*\.\w+$/ },
  MemorySSA: { subject: 'MemorySSA is out of date', files: /MemorySSA\w*\.\w+$/ },
  SCEV: { subject: 'ScalarEvolution is out of date', files: /ScalarEvolution\w*\.\w+$/ },
  LCSSA: { subject: 'A loop is not in LCSSA form', files: /LCSSA\.cpp$|LoopPassManager\.\w+$/ },
};

const mostTrials = 24;

/** Its first line, or the message of its assertion. Values are named differently from one moment to the next. */
function complaintIn(printed: string): string {
  const line = /Assertion `(.*)' failed/.exec(printed)?.[1] ?? printed.trim().split('\n')[0]!;
  return (/"(.*)"/.exec(line)?.[1] ?? line).replace(/ *[%(].*/, '');
}

/**
 * A pass breaks invariants for a moment as a matter of course. So a complaint counts only if the step ends with it, or
 * crashes in the code that relies on that invariant. `crashed` is the compile that shows the failure.
 */
export async function brokenInvariant(stage: Stage, traced: Trace, crashed: Compiled): Promise<Found | undefined> {
  const verifyAt = async (blockLimit?: number) =>
    stage.compile({ ...traced.variant, probe: { origins: true, verify: true, blockLimit } });
  const last = await verifyAt();
  const files = crashed
    .finalStack()
    .flatMap(({ path }) => path ?? [])
    .filter((path) => !path.endsWith('Casting.h'));
  const counts = (name: string) =>
    (!last.crash && name !== 'LCSSA') ||
    (name === 'IR' && crashed.crash?.cause === 'invalid-ir') ||
    files.slice(0, 6).some((path) => verifiers[name]!.files.test(path));
  const [name, printed] = [...(last.verifiers ?? [])].find(([name, result]) => result !== true && counts(name)) ?? [];
  if (!name || typeof printed !== 'string') return undefined;
  const complaint = complaintIn(printed);
  const times = [...new Set(traced.events.map(({ time }) => time))].sort((a, b) => a - b);
  const complainsAfter = async (index: number) => {
    const result = (await verifyAt(times[index]! + 1)).verifiers?.get(name);
    return result === undefined ? undefined : result !== true && result.includes(complaint);
  };
  const [from, to] = await lastOnset(times.length, complainsAfter, mostTrials);
  const events = traced.events.filter(({ time }) => time >= times[from]! && time <= (times[to] ?? Infinity));
  const origins = uniqBy(
    events.map(({ frames }) => originOf(frames)).filter(({ length }) => length > 0),
    ([first]) => `${first!.path}:${first!.line}`,
  );
  if (origins.length === 0) return undefined;
  const item = traced.after.items.get(events[0]!.id) ?? traced.before.items.get(events[0]!.id);
  const change =
    origins.length > 1
      ? `one of the changes that ${origins.length} lines make`
      : `a change${item ? ` to \`${shorten(item.text, 60)}\`` : ''}`;
  const text = `${verifiers[name]!.subject} from ${change} until the step ${last.crash ? 'crashes' : 'ends'}${complaint ? `: ${shorten(complaint, 100)}` : '.'}`;
  const places =
    origins.length > 1
      ? [...inRole('first by', origins[0]!), ...inRole('last by', origins.at(-1)!)]
      : inRole('changed by', origins[0]!);
  return {
    finding: { kind: 'broken-invariant', text, places },
    clues: { breakers: events.map(({ frames }) => frames) },
  };
}
