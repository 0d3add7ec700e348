// Runs a function before and after a change on one input.
import { Random } from '../../../base/random';
import { inputValue } from '../calls/unknown';
import { SharedAddresses } from '../machine/memory';
import type { Rules } from '../machine/rules';
import { Choices, Run, type Observer } from '../machine/run';
import { Stop } from '../machine/stop';
import { Program } from '../program';
import { isSharedVariable } from '../program/globals';
import { bindingEvents, compareRuns, type Difference } from './compare';
import { entriesOf, type Entry, type Scope } from './entries';
import { GrowingWorld, plainest, type Input, type Supply } from './inputs';
import { restoreDiscardedDefinitions } from './names';

/** One input, run on both sides. */
export interface Attempt {
  outcome: Difference | 'same' | 'unclear';
  /** With all that the runs asked for. */
  input: Input;
  source: Run;
  target?: Run;
  /** What kept it from showing everything, by name. */
  gap?: string;
  steps: number;
}

/** The most sequences of choices that the source is followed through. */
const mostPaths = 64;
/** What setting up a run costs, in steps. */
const overhead = 20;

const privateMemory = ['noalias', 'byval', 'inalloca', 'preallocated', 'swifterror'];

/** A function before and after. */
export class Pair {
  readonly sharedVariables: string[];
  private readonly sharedArguments: number[];
  private readonly addresses = new SharedAddresses();

  constructor(
    readonly source: Program,
    readonly target: Program,
    readonly entry: Entry,
  ) {
    const isShared = (name: string) =>
      [source, target].every(({ module }) => module.globals.has(name) && isSharedVariable(module.globals.get(name)!));
    this.sharedVariables = [...entry.reached].filter(isShared).slice(0, 8);
    this.sharedArguments = entry.before.parameters.flatMap(({ type, attributes }, index) =>
      type.kind === 'ptr' && !privateMemory.some((it) => attributes.has(it)) ? [index] : [],
    );
  }

  private settingOf(start: Input, supply: Supply) {
    const { before } = this.entry;
    const world = new GrowingWorld(start, supply, this.source.layout);
    const { addresses, sharedVariables, sharedArguments } = this;
    const shared = { world, addresses, sharedVariables, sharedArguments, fromStart: before.name === '@main' };
    return {
      world,
      shared,
      args: (run: Run) => before.parameters.map(({ name, type }) => inputValue(run, name, type)),
    };
  }

  /** The source alone, with its first choices. */
  sourceRun(input: Input, steps: number, observer: Observer): Run {
    const { shared, args } = this.settingOf(input, plainest);
    return new Run(this.source, { choices: new Choices(), steps, observer, ...shared }).start(this.entry.before, args);
  }

  attempt(start: Input, supply: Supply, limit: number, observers?: [Observer, Observer]): Attempt {
    const { before, after } = this.entry;
    const { world, shared, args } = this.settingOf(start, supply);
    const choices = new Choices();
    const runSource = (observer?: Observer) =>
      new Run(this.source, { choices, steps: limit, observer, ...shared }).start(before, args);

    const source = runSource(observers?.[0]);
    let steps = Math.min(source.steps, limit) + overhead;
    const gapOf = (run: Run) => (run.stop?.kind === 'not modelled' ? run.stop.why : run.blindSpot);
    if (bindingEvents(source) === undefined)
      return { outcome: 'unclear', input: world.input, source, gap: gapOf(source), steps };

    const allowance = Math.min(source.steps, limit) * 8 + 2000;
    const options = { choices: new Random(start.seed), steps: allowance, observer: observers?.[1], ...shared };
    const target = new Run(this.target, options).start(after, args);
    steps += Math.min(target.steps, allowance) + overhead;
    let gap = gapOf(source) ?? gapOf(target);
    const compare = (run: Run) => {
      try {
        return compareRuns(run, target, this.entry);
      } catch (stop) {
        // Comparing memory may be the first to meet a global.
        if (!(stop instanceof Stop)) throw stop;
        gap ??= stop.why;
        return 'unclear';
      }
    };
    let outcome = compare(source);
    // The target is wrong only if no choice of the source's allows what it did.
    for (let paths = 1; typeof outcome === 'object' && choices.advance(); paths++) {
      const other = paths < mostPaths ? runSource() : undefined;
      steps += Math.min(other?.steps ?? 0, limit) + overhead;
      const next = other ? compare(other) : 'unclear';
      if (typeof next === 'string') outcome = next;
    }
    return { outcome, input: world.input, source, target, gap, steps };
  }
}

export const isWrong = (attempt: Attempt): attempt is Attempt & { outcome: Difference; target: Run } =>
  typeof attempt.outcome === 'object';

/** The functions to compare, and why others that changed cannot be. */
export function pairsOf(
  before: string,
  after: string,
  scope: Scope = 'external',
  rules?: Rules,
): { pairs: Pair[]; gaps: string[] } {
  const target = new Program(after, rules);
  // Flags such as -mtriple show only in the output.
  const source = new Program(before, rules, target.module.dataLayout);
  restoreDiscardedDefinitions(source.module, target.module);
  const { entries, gaps } = entriesOf(source.module, target.module, scope);
  return { pairs: entries.map((entry) => new Pair(source, target, entry)), gaps };
}
