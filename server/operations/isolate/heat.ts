// Gathers the evidence, and puts each new ranking into the report.
import { gatherEvidence } from '../../analysis/evidence';
import { Investigation } from '../../analysis/evidence/investigation';
import { rankAsPaper } from '../../analysis/evidence/step-spectra';
import { decisiveBranches } from '../../analysis/explain/branches';
import { confidenceOf, sharesOf, withoutGuiltyCode } from '../../analysis/ranking/confidence';
import { rankByEvidence } from '../../analysis/ranking/default-ranker';
import type { Observations } from '../../analysis/ranking/observations';
import { finalLengths, passingLengths } from '../../analysis/ranking/types';
import type { FoundSteps } from '../../analysis/search/find-steps';
import type { Session } from '../../analysis/session';
import { Clues, isMeasurable } from '../../analysis/stages/types';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { Explanation } from '../../base/protocol/explanation';
import type { RankerName } from '../../base/protocol/operations';
import { sourceReader } from '../../toolchain/coverage/source-text';
import type { Toolchain } from '../../toolchain/types';
import type { ReportDraft } from './report-draft';

/** What the first and the final ranking were made from. */
export interface Evidence {
  firstLook: Observations;
  observations: Observations;
}

interface HeatOptions {
  ranker: RankerName;
  seed: number;
  budget?: number;
  explanation?: Explanation;
  clues?: Clues;
}

/** Ranks the compiler's code, again and again as the evidence comes in. There is evidence only if the default ranker ran. */
export async function addHeat(
  draft: ReportDraft,
  found: FoundSteps,
  toolchain: Toolchain,
  { ranker, seed, budget, explanation, clues }: HeatOptions,
  session: Session,
): Promise<{ evidence?: Evidence; diagnostics: Diagnostic[] }> {
  const { stage, guilty, judge } = found.focus;
  if (!isMeasurable(stage) || !stage.probe) return { diagnostics: [] };
  const { map } = stage.probe;
  const read = sourceReader(toolchain.sourceRoot, map);
  if (ranker !== 'default') {
    const ranking = await rankAsPaper(ranker, found, seed, session);
    draft.setRanking(ranking, map, read);
    return { diagnostics: ranking.spans.length > 0 ? [] : [diagnostic('nothing-to-rank')] };
  }

  const lacking = stage.unmeasured?.(guilty, '');
  const lacksGuiltyCode = !!lacking?.passes.length || !!lacking?.code.backend.length;
  let firstLook: Observations | undefined;
  const show = ({ observations, signals: meter }: Investigation, lengths = passingLengths) => {
    firstLook ??= { ...observations };
    const ranking = rankByEvidence(observations, { lengths, meter });
    const calibration = stage.component.chances?.[observations.flips?.length ? 'withFlips' : 'withoutFlips'];
    const confidence = calibration && confidenceOf(sharesOf(ranking.functions), calibration);
    draft.setRanking(ranking, map, read, confidence && lacksGuiltyCode ? withoutGuiltyCode(confidence) : confidence);
  };
  // No change that a hang repeats is more wrong than the others.
  const wrongChange = judge.waitsForLimit ? undefined : explanation?.changes.find(({ wrong }) => wrong);
  const first = await Investigation.start(found, stage, toolchain, { seed, budget, wrongChange, clues, read }, session);
  if (!first) return { diagnostics: [diagnostic('coverage-missing')] };
  const investigation = await gatherEvidence(first, show);
  show(investigation, finalLengths);
  if (explanation) {
    const branches = await decisiveBranches(investigation, found.focus);
    draft.setExplanation({ ...explanation, branches }, map);
  }
  return {
    evidence: { firstLook: firstLook!, observations: investigation.observations },
    diagnostics: investigation.diagnostics,
  };
}
