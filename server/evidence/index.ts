import { differences } from './differences';
import { events } from './events';
import { flips } from './flips';
import type { Investigation } from './investigation';
import { rarity } from './rarity';
import { stacks } from './stacks';
import { witnesses } from './witnesses';

/** The ranking is shown after each group. The cheap sources come first, and flips last, as they follow the ranking. */
const groups = [[stacks, differences], [events, rarity], [witnesses], [flips]];

export async function gatherEvidence(investigation: Investigation, showRanking: () => void): Promise<void> {
  for (const group of groups) {
    for (const source of group) {
      investigation.session.host.progress({ stage: source.stage });
      await source.gather(investigation);
    }
    showRanking();
  }
}
