// Finds the guilty pass of GCC.
import { crashJudge } from '../../analysis/judges/crash';
import type { Judge } from '../../analysis/judges/judge';
import type { Focus, Pruned, StepFinding } from '../../analysis/search/focus';
import { without } from '../../analysis/search/step-search';
import { StepTrials } from '../../analysis/search/step-trials';
import { pruneFromTail } from '../../analysis/search/tail-pruning';
import { diagnostic } from '../../base/diagnostics';
import { runningPass } from './crash';
import { findEarlierPass } from './earlier-pass';
import { runsOfPasses } from './pass-runs';
import { isInstanceOf, isOptional, parsePassList } from './passes';
import type { GccStep } from './pipeline';
import type { GccStage } from './stage';

interface PassSearch {
  /** Runs only the steps that the failure needs. */
  stage: GccStage;
  judge: Judge;
  causal: GccStep[];
  findings: StepFinding[];
}

/** Goes from the causal flags to the pass instances that the failure needs, and to the one at fault among them. */
export async function focusInGcc(whole: GccStage, flags: Pruned, judge: Judge): Promise<Focus> {
  const { gatedOff, stage } = await withFlags(whole, flags.kept);
  const found = await searchPasses(stage, judge);
  const checked = await searchWithVerifiers(found);
  const { pipeline } = whole.setup;

  const shownIn = await passAtFailure(found);
  const lastPass = (checked ?? found).causal.at(-1) ?? shownIn;
  const earlier = checked ? undefined : await findEarlierPass(whole, found.stage, found.causal, judge);
  const guiltyPass = earlier?.isClear ? earlier.pass : lastPass;

  const causalFlags = flags.causal.map((id) => pipeline.step(id));
  const ownFlags = causalFlags.filter((flag) => pipeline.passesOf(flag).some(({ id }) => id === guiltyPass?.id));
  const guilty = guiltyPass ? [guiltyPass, ...ownFlags] : causalFlags.slice(-1);

  const summary = 'Its flag is off, and the failure remains.';
  const focused = checked ?? found;
  const measured = [...new Set([...focused.causal, ...(guiltyPass ? [guiltyPass] : [])])];
  return {
    guilty: guilty.map(({ id }) => id),
    alsoGuilty: earlier && !earlier.isClear ? [earlier.pass.id] : [],
    firstShownAt: (shownIn ?? found.causal.at(-1) ?? guilty[0])?.id,
    note:
      earlier &&
      diagnostic(earlier.isClear ? 'earlier-pass' : 'either-pass', {
        earlier: earlier.pass.name,
        last: lastPass!.name,
        why: earlier.why,
      }),
    stage: focused.stage,
    judge: focused.judge,
    finer: [{ steps: gatedOff, outcome: 'fail', summary }, ...found.findings],
    stepRuns: () => runsOfPasses(focused.stage, measured, focused.judge),
  };
}

/** The stage under just these flags, whose steps to search are the passes that still run. */
async function withFlags(whole: GccStage, flags: readonly number[]) {
  const steps = whole.steps.filter(({ id, kind }) => kind === 'pass' || flags.includes(id));
  const listing = await whole.compile({ steps: steps.map(({ id }) => id), input: '', extraArgs: ['-fdump-passes'] });
  const shut = new Set(parsePassList(listing.process.stderr).flatMap(({ name, on }) => (on ? [] : [name])));
  const gatedOff = steps.filter(({ name }) => shut.has(name) && isOptional(name)).map(({ id }) => id);
  const left = steps.filter(({ id }) => !gatedOff.includes(id));
  const stage = whole.with({
    steps: left.map((step) => ({ ...step, required: step.kind === 'flag' || !isOptional(step.name) })),
  });
  return { gatedOff, stage };
}

async function searchPasses(stage: GccStage, judge: Judge): Promise<PassSearch> {
  const { runner } = stage.setup.cc1.context.session;
  const trials = new StepTrials(stage, judge);
  const findings: StepFinding[] = [];
  const { kept, causal } = await pruneFromTail(trials.optional, trials.trySteps, {
    jobs: runner.jobs,
    onDecision({ steps, outcome, sequence }) {
      const summary = trials.known(without(sequence, steps))?.summary ?? '';
      findings.push({ steps, outcome, summary });
    },
  });
  return {
    stage: stage.with({ steps: stage.steps.filter(({ id, required }) => required || kept.includes(id)) }),
    judge,
    causal: stage.steps.filter(({ id }) => causal.some(({ step }) => step === id)),
    findings,
  };
}

/**
 * A pass may leave invalid code that a later one trips on. Leaving out the later one then only hides the fault, so the
 * search is repeated for the verifier's complaint.
 */
async function searchWithVerifiers({ stage, judge }: PassSearch): Promise<PassSearch | undefined> {
  if (judge.waitsForLimit) return undefined;
  const checking = stage.with({ extraArgs: ['-fchecking'] });
  const compiled = await checking.compile({});
  if (!compiled.crash || compiled.crash.signature === judge.failure.signature) return undefined;
  return searchPasses(checking, crashJudge(compiled.crash, compiled));
}

/** The step in which GCC says that it crashed. */
async function passAtFailure({ stage, judge }: PassSearch): Promise<GccStep | undefined> {
  if (!judge.crash) return undefined;
  const pass = runningPass((await stage.compile({})).process.stderr);
  return stage.steps.findLast(({ name }) => pass !== undefined && isInstanceOf(name, pass));
}
