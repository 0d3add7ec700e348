import { gatherEvidence } from '../evidence';
import { Investigation } from '../evidence/investigation';
import { rankAsPaper } from '../evidence/step-spectra';
import { FaultlineError } from '../protocol/errors';
import { rankerNames, type Host, type IsolateRequest, type RankerName } from '../protocol/operations';
import type { Report } from '../protocol/report';
import { rankByEvidence } from '../ranking/default-ranker';
import type { Observations } from '../ranking/observations';
import { passingLengths } from '../ranking/types';
import { findSteps, type FoundSteps } from '../engine/find-steps';
import { ReportDraft } from './report-draft';
import { reproduce, type Reproduction } from '../engine/reproduce';
import { withSession, type Session } from '../session';

const hangSamples = 8;

/** Lets the benchmark keep the evidence, and try other rankers, while the session is still open. */
export type Inspector = (
  report: Report,
  found: FoundSteps,
  session: Session,
  observations?: Observations,
) => Promise<void>;

/** From a reproducer to a report: reproduce, find the causal steps, and then rank as the evidence comes in. */
export async function isolate(request: IsolateRequest, host: Host, inspect?: Inspector): Promise<Report> {
  const startedAt = performance.now();
  const settings = { ranker: rankerNamed(request.ranker ?? 'default'), seed: request.seed ?? 0 };
  return withSession(request, host, async (session) => {
    const reproduction = await reproduce(request, session);
    const draft = new ReportDraft(reproduction, settings, session, startedAt);
    const found = await findSteps(reproduction, session, {
      ...settings,
      onStage: (trials) => draft.setStage(trials),
      onDecision: (decision, verdict) => draft.record(decision, verdict),
    });
    noteMissingHeat(reproduction, found, draft, session);
    draft.setFocus(found.focus);

    let observations: Observations | undefined;
    const map = found.focus.subject.probe?.map;
    if (map) {
      const stack = failureStack(reproduction);
      draft.setStack(stack);
      if (settings.ranker !== 'default') {
        draft.setRanking(await rankAsPaper(settings.ranker, found, settings.seed, session), map);
      } else {
        const investigation = await Investigation.start(found, reproduction.toolchain, request, session);
        const show = (sofar: Observations) => draft.setRanking(rankByEvidence(sofar, { lengths: passingLengths }), map);
        observations = investigation && (await gatherEvidence(investigation, show));
        if (observations) draft.setRanking(rankByEvidence(observations), map);
      }
    }
    const report = draft.finish();
    await inspect?.(report, found, session, observations);
    return report;
  });
}

function rankerNamed(name: string): RankerName {
  const known = rankerNames.find((ranker) => ranker === name.toLowerCase());
  if (known) return known;
  throw new FaultlineError(
    'bad-input',
    `There is no ranker "${name}". Choose one of ${rankerNames.join(', ')}.`,
    'open-settings',
  );
}

function failureStack({ oracle, compiled }: Reproduction) {
  if (oracle.failure.kind !== 'hang') return oracle.failure.kind === 'crash' ? compiled.finalStack() : [];
  // A sample ends where the chain of frames enters code that is not instrumented, which can be at once.
  const latest = compiled.sampled().slice(-hangSamples);
  return latest.toSorted((a, b) => a.frames.length - b.frames.length).at(-1)?.frames ?? [];
}

function noteMissingHeat(
  { toolchain }: Reproduction,
  { trials, focus }: FoundSteps,
  draft: ReportDraft,
  session: Session,
) {
  const { subject } = trials;
  if (!subject.probe) {
    if (subject.howToInstrument) {
      const assertions = subject.assertions
        ? ''
        : ' It has no assertions either, and many crashes show only with them.';
      session.notes.add(
        `The compiler that runs these steps is not instrumented in ${toolchain.id}, so there is no heat.${assertions} \`${subject.howToInstrument}\` builds one that has both.`,
      );
    }
    return;
  }
  const causal = new Set([...draft.causalSteps().map(({ id }) => id), ...focus.guilty]);
  const unmeasured = subject.unmeasuredSteps?.().filter((id) => causal.has(id)) ?? [];
  const names = new Set(subject.steps.filter(({ id }) => unmeasured.includes(id)).map(({ name }) => name));
  if (names.size === 0) return;
  session.notes.add(
    `These causal passes lie in code that is not instrumented, and get no heat: ${[...names].join(', ')}. \`${subject.howToInstrument}\` adds the missing libraries.`,
  );
}
