// Measures the code that each causal step runs.
import { min } from 'lodash-es';
import { BlockSet } from '../../toolchain/coverage/block-set';
import type { EvidenceSource, Investigation } from './investigation';

/** The paper's evidence: what stops running when a causal step is left out. */
export const differences: EvidenceSource = {
  stage: 'Measuring the causal steps',
  async gather(investigation) {
    const { found, focus, observations, probe } = investigation;
    observations.firstPassTime = firstPassTime(investigation);
    const nameOf = (step: number) => found.trials.stage.steps.find(({ id }) => id === step)?.name ?? '';
    const exact = ((await focus.stepRuns?.()) ?? []).map(({ step, blocks, sharesFiles }) => {
      return {
        step,
        name: nameOf(step),
        guilty: focus.guilty.includes(step),
        blocks: investigation.ran({ blocks }),
        sharesFiles,
      };
    });
    const { blocks = blocksOfGuiltySteps(investigation), sharesFiles } = exact.find(({ guilty }) => guilty) ?? {};
    observations.differences = focus.guilty.map((step) => ({
      step,
      name: nameOf(step),
      guilty: true,
      blocks,
      sharesFiles: sharesFiles ?? focus.stage.diagnoses,
    }));
    for (const run of exact) if (!run.guilty) observations.differences.push(run);
    if (probe.slow || exact.length > 0) return;

    const { kept, causal } = found.search;
    const preparing = causal.map(({ step }) => step).filter((step) => !focus.guilty.includes(step));
    if (preparing.length === 0) return;
    // Leaving a step out also changes what every later step does, so each is measured as the last of its sequence.
    const upTo = (step: number, inclusive: boolean) => kept.filter((id) => id < step || (inclusive && id === step));
    const runs = await investigation.session.runner.map(preparing, (step) =>
      Promise.all([true, false].map((inclusive) => found.trials.blocks(upTo(step, inclusive)))),
    );
    const indexes = runs.map(([ran, without]) =>
      ran && without ? onlyIn(ran, without).flatMap((block) => investigation.add(block) ?? []) : [],
    );
    investigation.assignLayers();
    preparing.forEach((step, position) => {
      const blocks = new Uint8Array(observations.locations.length);
      for (const index of indexes[position]!) blocks[index] = 1;
      observations.differences!.push({ step, name: nameOf(step), guilty: false, blocks });
    });
  },
};

/** Blocks that run with the guilty steps and not before them. Where they cannot be left out, all blocks count. */
function blocksOfGuiltySteps(investigation: Investigation): Uint8Array {
  const { failing, withoutGuilty } = investigation;
  const anyway = withoutGuilty?.coverage && investigation.ran(withoutGuilty.coverage);
  return investigation.ran(failing.coverage).map((flag, index) => (anyway?.[index] ? 0 : flag));
}

function onlyIn(run: Uint32Array, other: Uint32Array): number[] {
  return [...new BlockSet(run).notIn(new BlockSet(other))];
}

function firstPassTime({ focus, observations: { timing, locations } }: Investigation): number | undefined {
  const { passEntries } = focus.stage.component;
  return (
    passEntries && timing && min(timing.first.filter((_, block) => passEntries.test(locations[block]!.function.name)))
  );
}
