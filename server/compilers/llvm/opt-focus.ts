import { crashOracle } from '../../judges/crash';
import type { Focus, Oracle, Pruned } from '../types';
import { isVerifierFailure } from './crash';
import type { OptSubject } from './opt-subject';
import { firstWrongPassRun } from './wrong-pass-run';

const analysisChecks = ['-verify-memoryssa', '-verify-scev', '-verify-dom-info', '-verify-loop-info'];

/** Finds the pass at which things first go wrong, and the fewest passes that show it on the IR just before them. */
export async function focusOnGuiltyPass(subject: OptSubject, { kept }: Pruned, original: Oracle): Promise<Focus> {
  if (kept.length <= 1) {
    const alone = await simplest(subject.on(subject.input, kept), original);
    return { guilty: [...kept], firstShownAt: kept[0], subject: alone, oracle: original };
  }

  const { length, oracle } = await shortestBadPrefix(subject, kept, original);
  const prefix = kept.slice(0, length);
  const firstShownAt = prefix.at(-1)!;
  if (oracle.failure.signature === 'wrong behaviour') {
    const proven = await firstWrongPassRun(subject.on(subject.input, prefix));
    if (proven) return { ...proven, firstShownAt };
  }

  // The order of uses is not in the text otherwise, and passes depend on it.
  const extraArgs = ['-preserve-ll-uselistorder'];
  const before: (string | undefined)[] = [];
  const from = (start: number) => subject.on(start === 0 ? subject.input : before[start]!, prefix.slice(start));
  let start = length - 1;
  for (; ; start--) {
    before[start] = (await subject.compile({ steps: prefix.slice(0, start), extraArgs })).output;
    if (start === 0) break;
    if (before[start] !== undefined && (await oracle.trial(from(start), {})).outcome === 'fail') break;
  }

  // A pass that fails only after others in the same process trips on a cached analysis that one of them left stale.
  const narrowed = await simplest(from(start), oracle);
  const changing = prefix.slice(0, -1).filter((_, index) => index >= start && before[index] !== before[index + 1]);
  const suspects = [...changing, firstShownAt];
  const guilty = changing.length > 0 ? await firstToBreakAnalysis(narrowed, suspects) : undefined;
  return { guilty: [guilty ?? changing.at(-1) ?? firstShownAt], suspects, firstShownAt, subject: narrowed, oracle };
}

/** A crash often comes well after the pass that left the IR invalid, and then that is the failure to study. */
async function shortestBadPrefix(subject: OptSubject, kept: readonly number[], oracle: Oracle) {
  const extraArgs = oracle.failure.kind === 'miscompilation' ? [] : ['-verify-each'];
  // A later pass can hide wrong code, but not a crash or invalid IR before it.
  if (extraArgs.length > 0 && (await oracle.trial(subject, { steps: kept.slice(0, -1), extraArgs })).outcome === 'pass')
    return { length: kept.length, oracle };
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

/** Undefined where LLVM's own checks of its analyses find nothing before the failure itself. */
async function firstToBreakAnalysis(subject: OptSubject, suspects: number[]): Promise<number | undefined> {
  for (const suspect of suspects) {
    const steps = subject.steps.map(({ id }) => id).filter((id) => id <= suspect);
    const runs = [analysisChecks, []].map((extraArgs) => subject.compile({ steps, extraArgs }));
    const [checked, plain] = await Promise.all(runs);
    if (checked!.crash && checked!.crash.signature !== plain!.crash?.signature) return suspect;
  }
  return undefined;
}

/** Regression tests seldom run a pass under the inliner's pass managers, whose code would look rare beside them. */
async function simplest(subject: OptSubject, oracle: Oracle): Promise<OptSubject> {
  const flat = subject.withoutInliner();
  return flat !== subject && (await oracle.trial(flat, {})).outcome === 'fail' ? flat : subject;
}
