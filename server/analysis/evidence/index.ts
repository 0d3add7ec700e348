// Runs the sources of evidence in order.
import { differences } from './differences';
import { findings } from './findings';
import { flipEffects } from './flip-effects';
import { flips } from './flips';
import type { EvidenceSource, Investigation } from './investigation';
import { cachedRarity, rarity } from './rarity';
import { onReducedInput } from './reduction';
import { rejectedCode } from './rejected-code';
import { sourceText } from './source-text';
import { stacks } from './stacks';
import { witnesses } from './witnesses';
import { wrongChange } from './wrong-change';

/** These cost no trials. */
const firstLook = [stacks, differences, sourceText, wrongChange, rejectedCode, findings, cachedRarity];

export async function gatherEvidence(
  first: Investigation,
  showRanking: (investigation: Investigation) => void,
): Promise<Investigation> {
  await gather(firstLook, first);
  showRanking(first);
  const reduced = await onReducedInput(first);
  if (reduced) await gather(firstLook, reduced);

  const investigation = reduced ?? first;
  const wasRarityCached = !!investigation.observations.rarity;
  await gather([rarity], investigation);
  if (investigation.budget <= 0) return investigation;
  if (reduced || !wasRarityCached) showRanking(investigation);
  // Flips come last, as they follow the ranking.
  await gather(
    investigation.probe.noFlipsBecause ? [flips, witnesses] : [witnesses, flips, flipEffects],
    investigation,
  );
  return investigation;
}

async function gather(sources: EvidenceSource[], investigation: Investigation): Promise<void> {
  for (const source of sources) {
    investigation.session.host.progress({ stage: source.stage });
    const note = await source.gather(investigation);
    if (note) investigation.diagnostics.push(note);
  }
}
