import type { Oracle, Subject, Verdict } from '../compilers/types';
import type { TrySteps } from '../search/step-search';

/** Compiles of one subject with some of its steps. Each set of steps is tried once, and measured once. */
export class StepTrials {
  /** The steps that may be left out. The others join every trial. */
  readonly optional: number[];
  private readonly verdicts = new Map<string, Promise<Verdict>>();
  private readonly coverages = new Map<string, Promise<Uint32Array | undefined>>();
  private readonly settled = new Map<string, Verdict>();

  constructor(
    readonly subject: Subject,
    readonly oracle: Oracle,
    /** For a caller that will want the coverage of its trials, so that they need not run twice. */
    private readonly keepsCoverage = false,
  ) {
    this.optional = subject.steps.filter(({ required }) => !required).map(({ id }) => id);
  }

  readonly trySteps: TrySteps = async (steps) => (await this.verdict(steps)).outcome;

  verdict(steps: readonly number[]): Promise<Verdict> {
    return remembered(this.verdicts, steps, async () => {
      // A hang's coverage needs a run of its own, which ends after so many blocks.
      const coverage = this.keepsCoverage && this.subject.probe?.slow === false && !this.oracle.blockLimit;
      const variant = { steps: this.withRequired(steps), probe: coverage ? { coverage } : undefined };
      const { outcome, summary, compiled } = await this.oracle.trial(this.subject, variant);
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
    return remembered(this.coverages, steps, async () => {
      const probe = { coverage: true, blockLimit: this.oracle.blockLimit };
      return (await this.subject.compile({ steps: this.withRequired(steps), probe })).coverage?.blocks;
    });
  }

  private withRequired(steps: readonly number[]): number[] {
    const chosen = new Set(steps);
    return this.subject.steps.filter(({ id, required }) => required || chosen.has(id)).map(({ id }) => id);
  }
}

function remembered<T>(answers: Map<string, T>, steps: readonly number[], compute: () => T): T {
  const key = steps.join();
  if (!answers.has(key)) answers.set(key, compute());
  return answers.get(key)!;
}
