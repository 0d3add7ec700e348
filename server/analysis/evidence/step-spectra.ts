// Measures the coverage that the paper's rankers need.
import type { RankerName } from '../../base/protocol/operations';
import { Random } from '../../base/random';
import { BlockSet } from '../../toolchain/coverage/block-set';
import { compscanScores, metallaxisScores, ochiaiScores, rankStatements, type StepMutant } from '../ranking/compscan';
import type { Ranking } from '../ranking/types';
import type { FoundSteps } from '../search/find-steps';
import type { StepTrials } from '../search/step-trials';
import type { Location } from '../../toolchain/coverage/types';
import type { Session } from '../session';

// ODFL compares configurations that differ little from a failing one.
const configurations = 24;

/** A header that a run barely touches would have the best mean score of all files. */
const isStatement = (location: Location | undefined) => location && !/\.(h|inc|def)$/.test(location.path);

/** The paper's ranker, its variants and its baseline: all of them look only at coverage under different steps. */
export async function rankAsPaper(
  ranker: Exclude<RankerName, 'default'>,
  { trials, search }: Pick<FoundSteps, 'trials' | 'search'>,
  seed: number,
  session: Session,
): Promise<Ranking> {
  session.host.progress({ stage: 'Measuring the causal steps' });
  const { map } = trials.stage.probe!;
  const executedWith = async (steps: readonly number[]) => {
    const blocks = await trials.blocks(steps);
    return blocks && new BlockSet(blocks.filter((block) => isStatement(map.locate(block))));
  };
  const rank = (scores: Parameters<typeof rankStatements>[0], runs: BlockSet[]) => {
    const executed = new Set<number>();
    runs.forEach((run, index) => {
      for (const block of run.notIn(runs[index - 1])) executed.add(block);
    });
    return rankStatements(scores, executed, (block) => map.locate(block));
  };

  if (ranker === 'odfl') {
    const sequences = nearbyConfigurations(trials, search, new Random(seed));
    const runs = await session.runner.map(sequences, async (steps) => {
      return { outcome: await trials.trySteps(steps), executed: await executedWith(steps) };
    });
    const having = (wanted: string) =>
      runs.flatMap(({ outcome, executed }) => (outcome === wanted && executed ? [executed] : []));
    return rank(ochiaiScores(having('fail'), having('pass')), having('fail'));
  }

  const measured = await session.runner.map(search.causal, async ({ step, sequence }): Promise<StepMutant[]> => {
    const [failing, passing] = await Promise.all([sequence, sequence.filter((id) => id !== step)].map(executedWith));
    const { name } = trials.stage.steps.find(({ id }) => id === step)!;
    return failing && passing ? [{ step, name, failing, passing }] : [];
  });
  const mutants = measured.flat();

  const [failing, passing] = [mutants.map((it) => it.failing), mutants.map((it) => it.passing)];
  // Only what a failing run executes can be at fault.
  if (ranker === 'sbfl') return rank(ochiaiScores(failing, passing), failing);
  return rank((ranker === 'mbfl' ? metallaxisScores : compscanScores)(mutants), failing);
}

/** The pruned sequence, that without each causal step, and some with a few pruned steps put back. */
function nearbyConfigurations({ optional }: StepTrials, { kept, causal }: FoundSteps['search'], random: Random) {
  const sequences = [optional, kept, ...causal.map(({ step }) => kept.filter((id) => id !== step))];
  for (let index = 0; index < configurations; index++) {
    const dropped = index % 2 === 0 ? undefined : random.pick(causal)?.step;
    sequences.push(optional.filter((id) => id !== dropped && (kept.includes(id) || random.next() < 0.1)));
  }
  return [...new Map(sequences.map((steps) => [steps.join(), steps])).values()];
}
