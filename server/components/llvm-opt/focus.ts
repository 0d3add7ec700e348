// Finds the guilty pass of opt.
import { crashJudge } from '../../analysis/judges/crash';
import type { Judge } from '../../analysis/judges/judge';
import type { Focus, Pruned } from '../../analysis/search/focus';
import { diagnostic } from '../../base/diagnostics';
import type { OptStage } from './stage';
import { firstWrongPassRun } from './wrong-pass-run';

const analysisChecks = ['-verify-memoryssa', '-verify-scev', '-verify-dom-info', '-verify-loop-info'];

/** Finds the pass at which things first go wrong, and the fewest passes that show it on the IR just before them. */
export async function focusInOpt(stage: OptStage, { kept }: Pruned, original: Judge): Promise<Focus> {
  if (kept.length <= 1) {
    const alone = await simplest(stage.on(stage.input, kept), original);
    return { guilty: [...kept], firstShownAt: kept[0], stage: alone, judge: original };
  }

  const { length, judge } = await shortestBadPrefix(stage, kept, original);
  const prefix = kept.slice(0, length);
  const firstShownAt = prefix.at(-1)!;
  if (judge.runsProgram) {
    const proven = await firstWrongPassRun(stage.on(stage.input, prefix));
    if (proven) return { ...proven, firstShownAt };
  }

  // The order of uses is not in the text otherwise, and passes depend on it.
  const extraArgs = ['-preserve-ll-uselistorder'];
  const before: (string | undefined)[] = [];
  const from = (start: number) => stage.on(start === 0 ? stage.input : before[start]!, prefix.slice(start));
  let start = length - 1;
  for (; ; start--) {
    before[start] = (await stage.compile({ steps: prefix.slice(0, start), extraArgs })).output;
    if (start === 0) break;
    if (before[start] !== undefined && (await judge.trial(from(start), {})).outcome === 'fail') break;
  }

  // A pass that fails only after others in the same process trips on a cached analysis that one of them left stale.
  const narrowed = await simplest(from(start), judge);
  const changing = prefix.slice(0, -1).filter((_, index) => index >= start && before[index] !== before[index + 1]);
  const possiblyGuilty = [...changing, firstShownAt];
  const checked = judge.waitsForLimit ? changing : possiblyGuilty;
  // Earlier passes of a loop pipeline feed the one that hangs in the ordinary way, so only a verifier can blame them.
  const unshown = judge.waitsForLimit ? firstShownAt : undefined;
  const guilty = (changing.length > 0 ? await firstToBreakAnalysis(narrowed, checked) : undefined) ?? unshown;
  const [earlier, later] = [changing.at(-1), firstShownAt].map(
    (id) => stage.steps.find((step) => step.id === id)?.name,
  );
  const note = earlier && guilty === undefined ? diagnostic('stale-state', { earlier, later: later! }) : undefined;
  return {
    guilty: [guilty ?? changing.at(-1) ?? firstShownAt],
    possiblyGuilty: guilty === unshown && unshown !== undefined ? undefined : possiblyGuilty,
    firstShownAt,
    stage: narrowed,
    judge,
    note,
  };
}

/** A crash often comes well after the pass that left the IR invalid, and then that is the failure to study. */
async function shortestBadPrefix(stage: OptStage, kept: readonly number[], judge: Judge) {
  const extraArgs = judge.judgesOutput ? [] : ['-verify-each'];
  // A later pass can hide wrong code, but not a crash or invalid IR before it.
  if (extraArgs.length > 0 && (await judge.trial(stage, { steps: kept.slice(0, -1), extraArgs })).outcome === 'pass')
    return { length: kept.length, judge };
  const trials = await stage.setup.session.runner.map(kept.slice(1), (_, index) =>
    judge.trial(stage, { steps: kept.slice(0, index + 1), extraArgs }),
  );
  for (const [index, { outcome, compiled }] of trials.entries()) {
    if (outcome === 'fail') return { length: index + 1, judge };
    if (compiled.crash?.cause !== 'invalid-ir') continue;
    const plain = await stage.compile({ steps: kept.slice(0, index + 1) });
    if (plain.crash) return { length: index + 1, judge: crashJudge(plain.crash, plain) };
  }
  return { length: kept.length, judge };
}

/** Undefined where LLVM's own checks of its analyses find nothing before the failure itself. */
async function firstToBreakAnalysis(stage: OptStage, possiblyGuilty: number[]): Promise<number | undefined> {
  for (const step of possiblyGuilty) {
    const steps = stage.steps.map(({ id }) => id).filter((id) => id <= step);
    const runs = [analysisChecks, []].map((extraArgs) => stage.compile({ steps, extraArgs }));
    const [checked, plain] = await Promise.all(runs);
    if (checked!.crash && checked!.crash.signature !== plain!.crash?.signature) return step;
  }
  return undefined;
}

/** Regression tests seldom run a pass under the inliner's pass managers, whose code would look rare next to them. */
async function simplest(stage: OptStage, judge: Judge): Promise<OptStage> {
  const flat = stage.withoutInliner();
  return flat !== stage && (await judge.trial(flat, {})).outcome === 'fail' ? flat : stage;
}
