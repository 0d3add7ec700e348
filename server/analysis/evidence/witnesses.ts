// Gathers evidence from small edits of the input.
import type { Outcome } from '../../base/protocol/report';
import type { Random } from '../../base/random';
import type { Coverage, ProbeRequest } from '../../toolchain/coverage/types';
import type { Session } from '../session';
import type { Witness } from '../stages/types';
import type { EvidenceSource, MeasurableFocus } from './investigation';

export interface TriedWitness extends Witness {
  outcome: Outcome;
  coverage?: Coverage;
}

const generations = 3;

/**
 * Small edits of the input that pass, or still fail, tell the code that matters from the code that merely runs. Flips
 * tell it better for passes, so this is for builds that have none, and for components that ask for it.
 */
export const witnesses: EvidenceSource = {
  stage: 'Trying small edits of the input',
  async gather(investigation) {
    const { focus, measuring, random, session } = investigation;
    const share = investigation.probe.noFlipsBecause ? 1 : focus.stage.component.shareOfWitnesses;
    if (!share) return;
    const tried = await exploreWitnesses(focus, Math.floor(share * investigation.budget), measuring, random, session);
    investigation.budget -= tried.length;
    investigation.observations.witnesses = tried.flatMap(({ outcome, coverage }) =>
      coverage && outcome !== 'other' ? [{ fails: outcome === 'fail', ran: investigation.ran(coverage) }] : [],
    );
  },
};

/** Each generation edits the simplest failing input so far, so the input shrinks while the witnesses are gathered. */
export async function exploreWitnesses(
  { stage, judge }: Pick<MeasurableFocus, 'stage' | 'judge'>,
  trials: number,
  probe: ProbeRequest,
  random: Random,
  session: Session,
): Promise<TriedWitness[]> {
  const tried: TriedWitness[] = [];
  const seen = new Set<string>();
  const bases = new Set([stage.input]);
  const keyOf = ({ variant }: Witness) => JSON.stringify(variant);
  const sizeOf = ({ coverage, variant }: TriedWitness) => coverage?.blocks.length ?? variant.input!.length;
  let base: Witness = { description: '', variant: { input: stage.input } };

  for (let generation = 0; generation < generations && tried.length < trials; generation++) {
    const count = Math.ceil((trials - tried.length) / (generations - generation));
    const edits = await stage.component.ir.smallEdits(base.variant.input!, count + seen.size, random);
    const fresh = edits.filter((edit) => !seen.has(keyOf(edit))).slice(0, count);
    for (const edit of fresh) seen.add(keyOf(edit));
    const results = await session.runner.map(fresh, async ({ description, variant }): Promise<TriedWitness> => {
      const edited = { ...(generation > 0 ? base.variant : {}), ...variant };
      const { outcome, compiled } = await judge.trial(stage, { ...edited, probe });
      const history = [base.description, description].filter(Boolean).join('; ');
      return { description: history, variant: edited, outcome, coverage: compiled.coverage };
    });
    tried.push(...results);
    session.host.progress({ stage: witnesses.stage, fraction: tried.length / trials });

    const failing = tried.filter(
      ({ outcome, variant }) => outcome === 'fail' && variant.input && !bases.has(variant.input),
    );
    base = failing.sort((a, b) => sizeOf(a) - sizeOf(b))[0] ?? base;
    bases.add(base.variant.input!);
  }
  return tried;
}
