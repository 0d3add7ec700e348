// Compiles and judges each set of steps once.
import type { Judge, Verdict } from '../judges/judge';
import type { Stage } from '../stages/types';
import type { TrySteps } from './step-search';

/** Compiles of one stage with some of its steps. Each set of steps is tried once, and measured once. */
export class StepTrials {
  /** The steps that may be left out. The others join every trial. */
  readonly optional: number[];
  private readonly verdicts = new Map<string, Promise<Verdict>>();
  private readonly coverages = new Map<string, Promise<Uint32Array | undefined>>();
  private readonly settled = new Map<string, Verdict>();

  constructor(
    readonly stage: Stage,
    readonly judge: Judge,
    /** For a caller that will want the coverage of its trials, so that they need not run twice. */
    private readonly keepsCoverage = false,
  ) {
    this.optional = stage.steps.filter(({ required }) => !required).map(({ id }) => id);
  }

  readonly trySteps: TrySteps = async (steps) => (await this.verdict(steps)).outcome;

  verdict(steps: readonly number[]): Promise<Verdict> {
    return oncePerSteps(this.verdicts, steps, async () => {
      // A hang's coverage needs a run of its own, which ends after so many blocks.
      const coverage = this.keepsCoverage && this.stage.probe?.slow === false && !this.judge.blockLimit;
      const variant = { steps: this.withRequired(steps), probe: coverage ? { coverage } : undefined };
      const { outcome, summary, compiled } = await this.judge.trial(this.stage, variant);
      if (coverage) this.coverages.set(steps.join(), Promise.resolve(compiled.coverage?.blocks));
      this.settled.set(steps.join(), { outcome, summary });
      return { outcome, summary };
    });
  }

  /** The verdict of a trial that has ended. */
  known(steps: readonly number[]): Verdict | undefined {
    return this.settled.get(steps.join());
  }

  /** The blocks that run with these steps. */
  blocks(steps: readonly number[]): Promise<Uint32Array | undefined> {
    return oncePerSteps(this.coverages, steps, async () => {
      const probe = { coverage: true, blockLimit: this.judge.blockLimit };
      return (await this.stage.compile({ steps: this.withRequired(steps), probe })).coverage?.blocks;
    });
  }

  private withRequired(steps: readonly number[]): number[] {
    const chosen = new Set(steps);
    return this.stage.steps.filter(({ id, required }) => required || chosen.has(id)).map(({ id }) => id);
  }
}

function oncePerSteps<T>(answers: Map<string, T>, steps: readonly number[], compute: () => T): T {
  const key = steps.join();
  if (!answers.has(key)) answers.set(key, compute());
  return answers.get(key)!;
}
