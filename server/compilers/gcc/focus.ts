import { StepTrials } from '../../engine/step-trials';
import { crashOracle } from '../../judges/crash';
import { without } from '../../search/step-search';
import { pruneFromTail } from '../../search/tail-pruning';
import type { Focus, Oracle, Pruned, StepFinding } from '../types';
import { runningPass } from './crash';
import { runsOfPasses } from './pass-runs';
import { isInstanceOf, isOptional, parsePassList } from './passes';
import type { GccStep } from './pipeline';
import type { GccSubject } from './subject';

interface PassSearch {
  /** Runs only the steps that the failure needs. */
  subject: GccSubject;
  oracle: Oracle;
  causal: GccStep[];
  findings: StepFinding[];
}

/** Goes from the causal flags to the pass instances that the failure needs, and to the one at fault among them. */
export async function focusOnGuiltyPass(whole: GccSubject, flags: Pruned, oracle: Oracle): Promise<Focus> {
  const { gatedOff, subject } = await withFlags(whole, flags.kept);
  const found = await searchPasses(subject, oracle);
  const checked = await searchWithVerifiers(found);
  const { pipeline } = whole.setup;

  const shownIn = await passAtFailure(found);
  const guiltyPass = (checked ?? found).causal.at(-1) ?? shownIn;
  const causalFlags = flags.causal.map((id) => pipeline.steps[id]!);
  const ownFlags = causalFlags.filter((flag) => pipeline.passesOf(flag).some(({ id }) => id === guiltyPass?.id));
  const guilty = guiltyPass ? [guiltyPass, ...ownFlags] : causalFlags.slice(-1);

  const summary = 'Its flag is off, and the failure remains.';
  const focused = checked ?? found;
  const measured = [...new Set([...focused.causal, ...(guiltyPass ? [guiltyPass] : [])])];
  return {
    guilty: guilty.map(({ id }) => id),
    firstShownAt: (shownIn ?? found.causal.at(-1) ?? guilty[0])?.id,
    subject: focused.subject.with({ guilty }),
    oracle: focused.oracle,
    finer: [{ steps: gatedOff, outcome: 'fail', summary }, ...found.findings],
    stepRuns: () => runsOfPasses(focused.subject, measured, focused.oracle),
  };
}

/** The subject under just these flags, whose steps to search are the passes that still run. */
async function withFlags(whole: GccSubject, flags: readonly number[]) {
  const steps = whole.steps.filter(({ id, kind }) => kind === 'pass' || flags.includes(id));
  const listing = await whole.compile({ steps: steps.map(({ id }) => id), input: '', extraArgs: ['-fdump-passes'] });
  const shut = new Set(parsePassList(listing.process.stderr).flatMap(({ name, on }) => (on ? [] : [name])));
  const gatedOff = steps.filter(({ name }) => shut.has(name) && isOptional(name)).map(({ id }) => id);
  const left = steps.filter(({ id }) => !gatedOff.includes(id));
  const subject = whole.with({
    steps: left.map((step) => ({ ...step, required: step.kind === 'flag' || !isOptional(step.name) })),
  });
  return { gatedOff, subject };
}

async function searchPasses(subject: GccSubject, oracle: Oracle): Promise<PassSearch> {
  const { runner } = subject.setup.cc1.context.session;
  const trials = new StepTrials(subject, oracle);
  const findings: StepFinding[] = [];
  const { kept, causal } = await pruneFromTail(trials.optional, trials.trySteps, {
    jobs: runner.jobs,
    onDecision({ steps, outcome, sequence }) {
      const summary = trials.known(without(sequence, steps))?.summary ?? '';
      findings.push({ steps, outcome, summary });
    },
  });
  return {
    subject: subject.with({ steps: subject.steps.filter(({ id, required }) => required || kept.includes(id)) }),
    oracle,
    causal: subject.steps.filter(({ id }) => causal.some(({ step }) => step === id)),
    findings,
  };
}

/**
 * A pass may leave invalid code that a later one trips on. Leaving out the later one is then a false cure, so the
 * search is repeated for the verifier's complaint.
 */
async function searchWithVerifiers({ subject, oracle }: PassSearch): Promise<PassSearch | undefined> {
  if (oracle.failure.kind === 'hang') return undefined;
  const checking = subject.with({ extraArgs: ['-fchecking'] });
  const compiled = await checking.compile({});
  if (!compiled.crash || compiled.crash.signature === oracle.failure.signature) return undefined;
  return searchPasses(checking, crashOracle(compiled.crash, compiled));
}

/** The step in which GCC says that it crashed. */
async function passAtFailure({ subject, oracle }: PassSearch): Promise<GccStep | undefined> {
  if (oracle.failure.kind !== 'crash') return undefined;
  const pass = runningPass((await subject.compile({})).process.stderr);
  return subject.steps.findLast(({ name }) => pass !== undefined && isInstanceOf(name, pass));
}
