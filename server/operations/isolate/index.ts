// Goes from a reproducer to a report.
import { explain } from '../../analysis/explain';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { evidenceFor } from '../../analysis/search/evidence-level';
import { findSteps, type FoundSteps } from '../../analysis/search/find-steps';
import type { Session } from '../../analysis/session';
import { localHeaders } from '../../analysis/stages/headers';
import type { Host, IsolateRequest } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import type { CaseFiles } from '../../input/case/files';
import { storeCase } from '../../input/case/stored';
import { readCase } from '../case';
import { reproduceOrBlameEdit } from '../edited-compiler';
import { withSession } from '../session';
import { addHeat, type Evidence } from './heat';
import { missingHeat } from './missing-heat';
import { instrumentGuiltyCode } from './on-demand';
import { ReportDraft } from './report-draft';

/** Lets the benchmark keep the evidence, and try other rankers, while the session is still open. */
export type Inspector = (report: Report, found: FoundSteps, session: Session, evidence?: Evidence) => Promise<void>;

/** From a reproducer to a report: reproduce, find the causal steps, and then rank as the evidence comes in. */
export async function isolate(request: IsolateRequest, host: Host, inspect?: Inspector): Promise<Report> {
  const startedAt = performance.now();
  const theCase = await readCase(request, host);
  const report = await withSession(theCase, host, async (opened) => {
    const reproduction = await reproduceOrBlameEdit(theCase.candidates, opened);
    return reportOn(reproduction, { ...request, files: theCase.files, startedAt, inspect });
  });
  // The new tools have to show the failure for themselves.
  return report ?? isolate(request, host, inspect);
}

interface ReportOptions extends Pick<IsolateRequest, 'ranker' | 'seed' | 'budget'> {
  files: CaseFiles;
  startedAt: number;
  keepsProgram?: boolean;
  inspect?: Inspector;
}

/** Undefined where the toolchain has gained the guilty code meanwhile. */
export async function reportOn(reproduction: Reproduction, options: ReportOptions): Promise<Report | undefined> {
  const { budget, keepsProgram } = options;
  const settings = { ranker: options.ranker ?? 'default', seed: options.seed ?? 0 };
  const { reproducer, args, toolchain, session, judge } = reproduction;
  const headers = await localHeaders(reproducer, args, toolchain, session);
  const stored = storeCase({ ...reproducer, headers }, args, session.judging, options.files);
  const draft = new ReportDraft(reproduction, { ...settings, ...stored }, options.startedAt);
  draft.setStack(judge.stackOf?.(reproduction.compiled) ?? []);
  if (judge.waitsForLimit) session.host.progress({ stage: judge.failure.summary });

  const found = await findSteps(reproduction, {
    ...settings,
    keepsProgram,
    onStage: (trials) => draft.setStage(trials),
    onDecision: (decision, verdict) => draft.record(decision, verdict),
  });
  if (await instrumentGuiltyCode(reproduction, found)) return undefined;
  draft.setEvidence(await evidenceFor(reproduction, found));
  const missing = missingHeat(reproduction, found, draft.causalSteps());
  draft.add([...found.diagnostics, ...missing.diagnostics], missing.code);
  draft.setFocus(found.focus);

  const { explanation, clues, diagnostics } = await explain(found.focus, session);
  draft.add(diagnostics);
  if (explanation) draft.setExplanation(explanation, found.focus.stage.probe?.map);

  const heat = await addHeat(draft, found, toolchain, { budget, ...settings, explanation, clues }, session);
  draft.add([...(found.focus.stage.probe?.diagnostics ?? []), ...heat.diagnostics]);
  const report = draft.finish();
  await options.inspect?.(report, found, session, heat.evidence);
  return report;
}
