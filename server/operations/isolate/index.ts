import { readCase } from '../case';
import { localHeaders } from '../../analysis/stages/headers';
import { storeCase } from '../../input/case/stored';
import { explain } from '../../analysis/explain';
import type { Host, IsolateRequest } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { findSteps, type FoundSteps } from '../../analysis/search/find-steps';
import { withHangsAssumed } from './assumed-hang';
import { addHeat, type Evidence } from './heat';
import { noteMissingHeat } from './missing-heat';
import { ReportDraft } from './report-draft';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { reproduceOrBlameEdit } from '../../analysis/reproduce/edited-compiler';
import type { Session } from '../../analysis/session';

const hangSamples = 8;

/** Lets the benchmark keep the evidence, and try other rankers, while the session is still open. */
export type Inspector = (report: Report, found: FoundSteps, session: Session, evidence?: Evidence) => Promise<void>;

/** From a reproducer to a report: reproduce, find the causal steps, and then rank as the evidence comes in. */
export async function isolate(request: IsolateRequest, host: Host, inspect?: Inspector): Promise<Report> {
  const startedAt = performance.now();
  const settings = { ranker: request.ranker ?? 'default', seed: request.seed ?? 0 };
  const theCase = await readCase(request, host);
  return withHangsAssumed(theCase, host, async (session, confirmed) => {
    const reproduction = await reproduceOrBlameEdit(theCase.candidates, session);
    const { reproducer, args, toolchain } = reproduction;
    const headers = await localHeaders(reproducer, args, toolchain, session);
    const stored = storeCase({ ...reproducer, headers }, args, session.judging, theCase.files);
    const draft = new ReportDraft(reproduction, { ...settings, ...stored }, session, startedAt);
    draft.setStack(failureStack(reproduction));
    if (reproduction.judge.kind === 'hang') session.host.progress({ stage: reproduction.judge.failure.summary });
    const found = await findSteps(reproduction, session, {
      ...settings,
      onStage: (trials) => draft.setStage(trials),
      onDecision: (decision, verdict) => draft.record(decision, verdict),
    });
    noteMissingHeat(reproduction, found, draft, session);
    draft.setFocus(found.focus);

    const explanation = await explain(found.focus, session);
    if (explanation) draft.setExplanation(explanation, found.focus.stage.probe?.map);
    const evidence = await addHeat(draft, found, toolchain, { ...request, ...settings, explanation }, session);
    await confirmed();
    const report = draft.finish();
    await inspect?.(report, found, session, evidence);
    return report;
  });
}

function failureStack({ judge, compiled }: Reproduction) {
  if (judge.kind !== 'hang') return judge.kind === 'crash' ? compiled.finalStack() : [];
  // A sample ends where the chain of frames enters code that is not instrumented, which can be at once.
  const latest = compiled.sampled().slice(-hangSamples);
  return latest.toSorted((a, b) => a.frames.length - b.frames.length).at(-1)?.frames ?? [];
}
