import { differences } from './differences';
import { flips } from './flips';
import type { EvidenceSource, Investigation } from './investigation';
import { cachedRarity, rarity } from './rarity';
import { onReducedInput } from './reduction';
import { stacks } from './stacks';
import { witnesses } from './witnesses';
import { wrongChange } from './wrong-change';

/** A ranking is shown between groups. The cheap sources come first, and flips last, as they follow the ranking. */
const firstLook = [stacks, differences, wrongChange, cachedRarity];
const groups = [[rarity], [witnesses, flips]];

export async function gatherEvidence(
  first: Investigation,
  showRanking: (investigation: Investigation) => void,
): Promise<Investigation> {
  await gather(firstLook, first);
  showRanking(first);
  const reduced = await onReducedInput(first);
  if (reduced) await gather(firstLook, reduced);

  const investigation = reduced ?? first;
  for (const group of groups) {
    await gather(group, investigation);
    if (group !== groups.at(-1)) showRanking(investigation);
  }
  return investigation;
}

async function gather(sources: EvidenceSource[], investigation: Investigation): Promise<void> {
  for (const source of sources) {
    investigation.session.host.progress({ stage: source.stage });
    await source.gather(investigation);
  }
}
