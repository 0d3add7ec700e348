import { singleStage } from '../chain';
import type { Compiler } from '../types';
import { Cc1 } from './cc1';
import { Pipeline } from './pipeline';
import { definesMain, programOf } from './program';
import { GccStage } from './stage';

export const gcc: Compiler = {
  family: 'gcc',
  names: ['gcc'],

  usualFlags: () => ['-O2', '-O3', '-O1', '-Os'].map((level) => [level]),

  async open(reproducer, args, toolchain, session) {
    const context = { toolchain, session, reproducer };
    // With -flto, cc1 stops before it optimises.
    const flags = args.filter((arg) => !/^-flto(=.*)?$/.test(arg));
    if (flags.length < args.length) session.notes.add('-flto is left out: the file is optimised on its own.');

    const cc1 = await Cc1.open(flags, context);
    const pipeline = await Pipeline.read(cc1);
    const input = reproducer.content.toString();
    const program = definesMain(input) ? programOf(input, flags, context) : undefined;
    // The search is over flags. `focus` then searches the passes that those flags leave.
    const steps = pipeline.steps.map((step) => ({ ...step, required: step.kind === 'pass' }));
    return singleStage(new GccStage({ cc1, pipeline, flags, input, program, steps, extraArgs: [] }));
  },

  async preprocess(reproducer, args, toolchain, session) {
    const cc1 = await Cc1.open(args, { toolchain, session, reproducer });
    return (await cc1.run(cc1.command(reproducer.content.toString(), ['-E']))).process.stdout.toString();
  },
};
