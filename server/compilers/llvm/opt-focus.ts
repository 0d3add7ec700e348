import { findAliveTv } from '../../oracles/alive-tv';
import { crashOracle } from '../../oracles/crash';
import { refinementOf } from '../../oracles/refinement';
import type { Focus, Oracle, Pruned } from '../types';
import { isVerifierFailure } from './crash';
import type { OptSubject } from './opt-subject';

// Enough to catch a wrong fold. A step that Alive2 cannot settle quickly is left to the program's own verdict.
const aliveSecondsPerStep = 1;

/** Finds the pass at which things first go wrong, and the fewest passes that show it on the IR just before them. */
export async function focusOnGuiltyPass(subject: OptSubject, { kept }: Pruned, original: Oracle): Promise<Focus> {
  const whole = subject.on(subject.input, kept);
  if (kept.length <= 1) return { guilty: [...kept], firstShownAt: kept[0], subject: whole, oracle: original };

  const { length, oracle } = await shortestBadPrefix(subject, kept, original);
  const prefix = kept.slice(0, length);
  const firstShownAt = prefix.at(-1)!;
  // The order of uses is not in the text otherwise, and passes depend on it.
  const extraArgs = ['-preserve-ll-uselistorder'];
  const before = await subject.setup.session.runner.map(prefix, async (_, count) => {
    return (await subject.compile({ steps: prefix.slice(0, count), extraArgs })).output;
  });

  if (oracle.failure.signature === 'wrong behaviour') {
    const proven = await firstWrongByAlive(subject, prefix, before);
    if (proven) return { ...proven, firstShownAt };
  }

  // A pass that fails only after others in the same process trips on what they left in a cached analysis.
  for (let start = length - 1; start >= 0; start--) {
    const input = start === 0 ? subject.input : before[start];
    if (input === undefined) continue;
    const narrowed = subject.on(input, prefix.slice(start));
    if (start > 0 && (await oracle.trial(narrowed, {})).outcome !== 'fail') continue;
    const changesIr = (index: number) => index >= start && index < length - 1 && before[index] !== before[index + 1];
    const planter = prefix.findLast((_, index) => changesIr(index));
    return { guilty: [planter ?? firstShownAt], firstShownAt, subject: narrowed, oracle };
  }
  return { guilty: [firstShownAt], firstShownAt, subject: whole, oracle: original };
}

/** A crash often comes well after the pass that left the IR invalid, and then that is the failure to study. */
async function shortestBadPrefix(subject: OptSubject, kept: readonly number[], oracle: Oracle) {
  const extraArgs = oracle.failure.kind === 'miscompilation' ? [] : ['-verify-each'];
  const trials = await subject.setup.session.runner.map(kept.slice(1), (_, index) =>
    oracle.trial(subject, { steps: kept.slice(0, index + 1), extraArgs }),
  );
  for (const [index, { outcome, compiled }] of trials.entries()) {
    if (outcome === 'fail') return { length: index + 1, oracle };
    if (!isVerifierFailure(compiled.crash)) continue;
    const plain = await subject.compile({ steps: kept.slice(0, index + 1) });
    if (plain.crash) return { length: index + 1, oracle: crashOracle(plain.crash, plain) };
  }
  return { length: kept.length, oracle };
}

/** A pass can make the IR wrong, with a flag that does not hold, say, long before the program shows it. */
async function firstWrongByAlive(subject: OptSubject, prefix: number[], before: (string | undefined)[]) {
  const { session } = subject.setup;
  if (!findAliveTv(session)) return undefined;
  const findings = await session.runner.map(prefix, async (step, index): Promise<Focus | undefined> => {
    const input = before[index];
    // Alive2 does not model passes that look across functions.
    if (input === undefined || !subject.steps.find(({ id }) => id === step)?.nesting.includes('function')) return;
    const alone = subject.on(input, [step]);
    const { output } = await alone.compile({});
    const detection =
      output === undefined ? undefined : await refinementOf(alone, output, aliveSecondsPerStep, session);
    return detection && 'oracle' in detection
      ? { guilty: [step], subject: alone, oracle: detection.oracle }
      : undefined;
  });
  return findings.find(Boolean);
}
