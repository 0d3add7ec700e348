// Orders GCC's passes and flags as one sequence of steps.
import { refusal } from '../../analysis/stages/refusal';
import type { StepInfo } from '../../analysis/stages/types';
import type { Cc1 } from './cc1';
import { flagsInForce, governs, negated } from './flags';
import { isInstanceOf, isOptional, parsePassList, type PassInstance } from './passes';

export interface GccStep extends StepInfo {
  kind: 'flag' | 'pass';
}

/** The passes that one command runs, and the optimisation flags that it has on, as one sequence of steps. */
export class Pipeline {
  /** Each flag follows its last sub-pass. */
  readonly steps: GccStep[] = [];

  constructor(
    /** With those that are off. */
    readonly passes: readonly PassInstance[],
    flags: readonly string[],
    private readonly firstId = 0,
  ) {
    const running = passes.filter(({ on }) => on);
    const positions = flags.map((flag) => {
      const isSubPass = governs(flag);
      const last = running.findLast(({ name }) => isSubPass(name)) ?? passes.findLast(({ name }) => isSubPass(name));
      return { flag, last };
    });
    const add = (kind: GccStep['kind'], name: string, text: string, nesting: string[]) =>
      this.steps.push({ id: firstId + this.steps.length, kind, name, text, nesting });
    const addFlagsAfter = (pass: PassInstance | undefined) => {
      const nesting = pass?.nesting ?? [];
      for (const { flag } of positions.filter(({ last }) => last === pass)) add('flag', flag, flag, nesting);
    };

    // A flag with no pass of its own steers many, or the front end.
    addFlagsAfter(undefined);
    for (const pass of passes) {
      if (pass.on && (isOptional(pass.name) || isLandmark(pass.name))) add('pass', pass.name, pass.name, pass.nesting);
      addFlagsAfter(pass);
    }
  }

  static async read(cc1: Cc1, firstId = 0): Promise<Pipeline> {
    const askForHelp = cc1.command('', ['--help=optimizers']);
    const [list, help] = await Promise.all([
      cc1.run(cc1.command('', ['-fdump-passes'])),
      // A quiet cc1 describes each option, and does not say whether it is on.
      cc1.run({ ...askForHelp, args: askForHelp.args.filter((arg) => arg !== '-quiet') }),
    ]);
    const passes = parsePassList(list.process.stderr);
    const { reproducer, session } = cc1.context;
    if (list.output === undefined || !passes.length) throw refusal('gcc', reproducer.name, list, session);
    return new Pipeline(passes, flagsInForce(help.process.stdout.toString()), firstId);
  }

  step(id: number): GccStep {
    return this.steps[id - this.firstId]!;
  }

  /** The pass steps that a flag governs, or the pass step itself. */
  passesOf(step: GccStep): GccStep[] {
    if (step.kind === 'pass') return [step];
    const isSubPass = governs(step.name);
    return this.steps.filter(({ kind, name }) => kind === 'pass' && isSubPass(name));
  }

  /** The next pass whose gate is sure to be asked, whenever this one has run. */
  passAfter(name: string): string | undefined {
    const position = this.passes.findIndex((pass) => pass.name === name);
    const own = this.passes[position]!.nesting;
    return this.passes.slice(position + 1).find(({ nesting }) => nesting.every((outer, at) => outer === own[at]))?.name;
  }

  /** The options that leave some steps out. */
  optionsWithout(isLeftOut: (step: GccStep) => boolean): string[] {
    const options = this.steps
      .filter((step) => isLeftOut(step) && (step.kind === 'flag' || isOptional(step.name)))
      .map(({ kind, name }) => (kind === 'flag' ? negated(name) : `-fdisable-${name}`));
    // If-conversion leaves calls that only the vectoriser takes out again.
    const withoutVectoriser = options.includes('-fdisable-tree-vect');
    return withoutVectoriser ? [...options, '-fdisable-tree-ifcvt'] : options;
  }
}

/** Passes that cannot be left out, yet transform enough to be at fault. They are shown as steps that always run. */
const landmarks = [
  ...['lower', 'cfg', 'ssa', 'objsz', 'early_objsz', 'cplxlower', 'veclower', 'switchlower', 'isel'].map(
    (name) => `tree-${name}`,
  ),
  'ipa-inline',
  ...['expand', 'vregs', 'split', 'ira', 'reload', 'pro_and_epilogue', 'stack', 'mach', 'final'].map(
    (name) => `rtl-${name}`,
  ),
];

const isLandmark = (instance: string) => landmarks.some((pass) => isInstanceOf(instance, pass));
