// Messages about the commands of particular compilers.
import type { Messages, Of } from '../voice';

export const components = {
  note: {
    'no-llc': () => 'The toolchain has no llc, so code generation has no steps of its own.',
    'no-size-level': ({ pipeline, flags }: { pipeline: string; flags: string[] }) =>
      `This opt has no -Os or -Oz, so it ran ${pipeline} with ${flags.join(' ')}.`,
    'lto-without-link': () =>
      'The command with -flto does not link, so only its pre-link passes run, and no link-time ones.',
    'piped-lto-left-out': () => '-flto is left out of a clang that reads piped IR.',
    'gcc-lto-left-out': () =>
      "-flto is left out, as GCC's link-time passes cannot be taken apart: each file is optimised on its own.",
  },
  'bad-input': {
    'malformed-pipeline': ({ why }: Of<'why'>) => `The pass pipeline ${why}. Correct it in the flags.`,
    'gcc-after-llvm': () => 'gcc cannot go on from LLVM IR. End the chain before it.',
    'mir-needs-start': ({ name }: Of<'name'>) =>
      `${name} is MIR, so llc must be told where to start. Give -run-pass, -start-before or -start-after.`,
    'mir-misplaced': ({ name, unmet }: { name: string; unmet?: string }) =>
      `${name} is not at the point of code generation that its passes expect.\n${unmet ?? 'It has virtual registers, and they run after register allocation.'}`,
    'mir-invalid': ({ name, complaint }: Of<'name' | 'complaint'>) =>
      `${name} is invalid before any pass runs, so no pass is at fault. Correct it.\n${complaint}`,
  },
  'cannot-judge': {
    'needs-test-script': (_: object, say) =>
      `Faultline cannot run this language. Give a script that tells wrong output, with ${say.option('test')}.`,
  },
  setup: {
    'lto-needs-own-clang': ({ toolchain }: Of<'toolchain'>) =>
      `-flto hands the IR of ${toolchain} to clang and lld, and the system's are of another version. Build clang and lld too, or leave -flto out.`,
    'no-lld': ({ toolchain }: Of<'toolchain'>) =>
      `-flto needs ld.lld, which ${toolchain} lacks. Install or build lld, or leave -flto out.`,
    'no-linker': (_: object, say) =>
      `Linking the program needs gcc or cc on PATH. Install one, or judge with ${say.option('test')}.`,
    'no-compiler-proper': ({ toolchain, program, name }: Of<'toolchain' | 'program' | 'name'>, say) =>
      `${toolchain} has no ${program} to compile ${name}. Give a C reproducer, or choose a toolchain that has it (${say.toolchains}).`,
  },
} satisfies Messages;
