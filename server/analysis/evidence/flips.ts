// Gathers evidence by inverting branches of the compiler.
import { diagnostic } from '../../base/diagnostics';
import { scoreBlocks } from '../ranking/formula';
import type { ObservedFlip } from '../ranking/observations';
import { onlyChecks } from '../ranking/signals/verifier';
import type { EvidenceSource, Investigation } from './investigation';

const batches = 3;

/** Inverts one branch of the compiler at a time. If the failure goes, that line takes part in it. */
export const flips: EvidenceSource = {
  stage: 'Flipping branches of the compiler',
  async gather(investigation) {
    const { probe, observations, session, blocks, budget } = investigation;
    if (probe.noFlipsBecause) return diagnostic('no-flips', { why: probe.noFlipsBecause });
    let done: ObservedFlip[] = (observations.flips = []);
    // A flip in a verifier would only hide the failure.
    const isCheck = onlyChecks(observations);
    let untried = Array.from(observations.counts.keys()).filter(
      (index) => probe.map.canFlip(blocks[index]!) && !isCheck(index),
    );
    // The flips that remove the failure change the ranking, and so what is worth flipping next.
    for (let batch = 0; batch < batches; batch++) {
      const scores = scoreBlocks(observations, investigation.signals.measure());
      untried.sort((a, b) => scores[b]! - scores[a]! || a - b);
      const count = Math.ceil((budget - done.length) / (batches - batch));
      let finished = done.length;
      const results = await session.runner.map(untried.slice(0, count), async (index) => {
        const flip = await tryFlip(index, investigation);
        session.host.progress({ stage: flips.stage, fraction: ++finished / budget });
        return flip;
      });
      done = observations.flips = [...done, ...results];
      untried = untried.slice(count);
    }
    investigation.budget -= done.length;
  },
};

async function tryFlip(block: number, investigation: Investigation): Promise<ObservedFlip> {
  const { focus, failing, measuring, blocks } = investigation;
  const { outcome, compiled } = await focus.judge.trial(focus.stage, {
    probe: { ...measuring, flip: blocks[block] },
    timeoutSeconds: investigation.secondsNear(failing),
  });
  const ran = outcome !== 'other' && compiled.coverage ? investigation.ran(compiled.coverage) : undefined;
  const untouched = investigation.withoutGuilty?.output;
  const stillOptimises = outcome === 'pass' && untouched !== undefined && compiled.output !== untouched;
  return { block, outcome, ran, stillOptimises };
}
