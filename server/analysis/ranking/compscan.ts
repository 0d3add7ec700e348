// The rankers of the CompScan paper and its baselines.
import type { BlockSet } from '../../toolchain/coverage/block-set';
import type { Location } from '../../toolchain/coverage/types';
import { bestFirst, groupBy, shortened, stepsOfAll, type Ranking } from './types';

/** Leaving out one causal step: the statements of the failing run, and those of the run that then passes. */
export interface StepMutant {
  step: number;
  name: string;
  failing: BlockSet;
  passing: BlockSet;
}

interface StatementScore {
  score: number;
  steps: number[];
  reason: string;
}

export type StatementScores = Map<number, StatementScore>;

/** Statements that just one of the two runs executes. */
function coverageDifference({ failing, passing }: StepMutant): number[] {
  return [...failing.notIn(passing), ...passing.notIn(failing)];
}

function bestOverMutants(mutants: StepMutant[], scoreOf: (differenceSize: number) => number): StatementScores {
  const scores: StatementScores = new Map();
  for (const mutant of mutants) {
    const difference = coverageDifference(mutant);
    const score = scoreOf(difference.length);
    const reason = `one of ${difference.length} blocks whose execution changes without ${mutant.name}`;
    for (const statement of difference) {
      const known = scores.get(statement);
      const steps = known?.steps ?? [];
      steps.push(mutant.step);
      if (!known || known.score < score) scores.set(statement, { score, steps, reason });
    }
  }
  return scores;
}

/** The paper's equation 2. */
export function compscanScores(mutants: StepMutant[]): StatementScores {
  return bestOverMutants(mutants, (size) => 1 / size);
}

/** With one failing test and no passing one, Metallaxis gives 1 to every mutant that passes. */
export function metallaxisScores(mutants: StepMutant[]): StatementScores {
  return bestOverMutants(mutants, () => 1);
}

function ochiai(failingRuns: number, passingRuns: number, allFailingRuns: number): number {
  return failingRuns === 0 ? 0 : failingRuns / Math.sqrt(allFailingRuns * (failingRuns + passingRuns));
}

export function ochiaiScores(failing: Iterable<number>[], passing: Iterable<number>[]): StatementScores {
  const tally = (runs: Iterable<number>[]) => {
    const counts = new Map<number, number>();
    for (const run of runs) for (const statement of run) counts.set(statement, (counts.get(statement) ?? 0) + 1);
    return counts;
  };
  const passes = tally(passing);
  const scores: StatementScores = new Map();
  for (const [statement, fails] of tally(failing)) {
    const passed = passes.get(statement) ?? 0;
    const reason = `reached by ${fails} of ${failing.length} failing runs and ${passed} of ${passing.length} passing ones`;
    scores.set(statement, { score: ochiai(fails, passed, failing.length), steps: [], reason });
  }
  return scores;
}

/** Equations 5 and 6: a mean in which the i-th best of n scores weighs n + 1 − i. */
function rankSum(scores: number[]): number {
  const n = scores.length;
  const total = scores.toSorted((a, b) => b - a).reduce((sum, score, index) => sum + (n - index) * score, 0);
  // Rounding keeps equal means equal, whatever the order of the additions.
  return Number(((2 * total) / (n * (n + 1))).toPrecision(12));
}

const unscored: StatementScore = { score: 0, steps: [], reason: '' };

/** `executed` holds every statement that a failing run executes. Those without a score count as zero. */
export function rankStatements(
  scores: StatementScores,
  executed: Iterable<number>,
  locate: (statement: number) => Location | undefined,
): Ranking {
  const statements = [...executed].flatMap((statement) => {
    const location = locate(statement);
    const { score, steps, reason } = scores.get(statement) ?? unscored;
    return location ? { location, score, steps, reason } : [];
  });
  type Statement = (typeof statements)[number];
  const summed = (group: Statement[]) => ({
    score: rankSum(group.map(({ score }) => score)),
    steps: stepsOfAll(group),
  });
  const hottest = (group: Statement[]) => group.reduce((a, b) => (b.score > a.score ? b : a));
  const places = groupBy(
    statements.filter(({ score }) => score > 0),
    ({ location }) => `${location.path}:${location.line}:${location.endLine}`,
  );
  return shortened({
    files: bestFirst(
      [...groupBy(statements, (it) => it.location.path)].map(([path, group]) => ({ path, ...summed(group) })),
    ),
    functions: bestFirst(
      [...groupBy(statements, (it) => it.location.function)].map(([owner, group]) => {
        return { ...owner, ...summed(group), reasons: [hottest(group).reason] };
      }),
    ),
    spans: bestFirst(
      [...places.values()].map((group) => {
        const { location, score, reason } = hottest(group);
        const { path, line, endLine } = location;
        const steps = stepsOfAll(group);
        return { path, line, endLine, function: location.function.name, score, steps, reasons: [reason] };
      }),
    ),
  });
}
