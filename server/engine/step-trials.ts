import type { Oracle, Subject, Verdict } from '../compilers/types';
import type { Coverage } from '../coverage/types';
import type { TrySteps } from '../search/step-search';

/** Compiles of one subject with some of its steps. Each set of steps is tried once, and measured once. */
export class StepTrials {
  /** The steps that may be left out. The others join every trial. */
  readonly optional: number[];
  private readonly verdicts = new Map<string, Promise<Verdict>>();
  private readonly coverages = new Map<string, Promise<Coverage | undefined>>();
  private readonly settled = new Map<string, Verdict>();

  constructor(
    readonly subject: Subject,
    readonly oracle: Oracle,
  ) {
    this.optional = subject.steps.filter(({ required }) => !required).map(({ id }) => id);
  }

  readonly trySteps: TrySteps = async (steps) => (await this.verdict(steps)).outcome;

  verdict(steps: readonly number[]): Promise<Verdict> {
    return remembered(this.verdicts, steps, async () => {
      const { outcome, summary } = await this.oracle.trial(this.subject, { steps: this.withRequired(steps) });
      this.settled.set(steps.join(), { outcome, summary });
      return { outcome, summary };
    });
  }

  /** The verdict of a trial that has ended. */
  known(steps: readonly number[]): Verdict | undefined {
    return this.settled.get(steps.join());
  }

  coverage(steps: readonly number[]): Promise<Coverage | undefined> {
    return remembered(this.coverages, steps, async () => {
      const probe = { coverage: true, blockLimit: this.oracle.blockLimit };
      return (await this.subject.compile({ steps: this.withRequired(steps), probe })).coverage;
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
