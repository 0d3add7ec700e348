// Messages about where the fault lies, and about evidence that is missing.
import type { Messages, Of, Voice } from '../voice';

/** The options of `prepare` that add the missing code, and the toolchain that they extend. */
type Preparing = { options: string[]; extending?: string };

function preparing({ options, extending }: Preparing, say: Voice): string {
  const command = ['faultline prepare', ...options, ...(extending ? ['--toolchain', extending] : [])].join(' ');
  if (extending) return say.either(`\`${command}\``, '"Instrument It"');
  return say.prepare(`\`${command}\``) + (options[1] ? say.either('', `, with the ${options[1]} back end,`) : '');
}

export const findings = {
  note: {
    'file-at-fault': ({ name, isShownByRun }: { name: string; isShownByRun: boolean }) =>
      `The fault lies in the compile of ${name}${isShownByRun ? ': the program goes wrong with the others unoptimised' : ''}.`,
    'functions-at-fault': ({ names }: { names: string[] }) =>
      `The program goes wrong with only ${names.join(' and ')} optimised.`,
    'files-at-fault': ({ name, others }: { name: string; others: string[] }) =>
      `No file makes the program go wrong when it alone is optimised. These are the steps that ${name} needs together with an optimised ${others.join(' and ')}, and the fault may lie on either side. Check that the files agree on their declarations.`,
    'codegen-only-exposes': ({ summary }: Of<'summary'>) =>
      `Code generation only exposes the fault. After optimisation, ${summary}`,
    'fails-in-codegen': () => 'The optimiser finishes, and the failure comes in code generation.',
    'wrong-in-codegen': () =>
      'Interpreted, the optimised IR is defined on this run and does what its input does, so the fault lies in code generation.',
    'likely-in-codegen': ({ doubt }: { doubt?: string }) =>
      `The optimised IR does not fail when translated plainly, so code generation was searched. The IR may still be at fault${doubt ? `: ${doubt}` : ''}.`,
    'fails-in-gcc-front-end': () =>
      "This is a failure of GCC's C++ front end, before any pass runs. Faultline instruments only the C compiler, so there is no heat. Start from what GCC printed.",
    'cannot-be-instrumented': () =>
      "Faultline instruments only GCC's C compiler, so C++ gets no heat. The same code as C may.",
    'system-gxx-used': ({ toolchain, version }: Of<'toolchain' | 'version'>) =>
      `${toolchain} has no C++ compiler, so the system's g++ ${version} was used, which gives no heat.`,
    'only-under-clang': () =>
      'The failure shows under clang, but not when opt and llc run the same passes, so it has no finer steps and no heat.',
    'fails-in-linker': () =>
      'The failure is there once the linker has joined the modules, before any link-time pass. The linker is not instrumented, so there is no heat. Check that the files agree on their declarations.',
    'stale-state': ({ earlier, later }: Of<'earlier' | 'later'>) =>
      `${later} fails only after ${earlier} in the same process. Either ${earlier} leaves stale state behind, or ${later} misreads it.`,
    'earlier-pass': ({ earlier, last, why }: Of<'earlier' | 'last' | 'why'>) =>
      `The failure shows after ${last}, which seems only to rely on what ${earlier} left: ${why}.`,
    'either-pass': ({ earlier, last, why }: Of<'earlier' | 'last' | 'why'>) =>
      `Either ${earlier} introduces the fault and ${last} relies on it, or ${last} is wrong. The heat is for ${last}. Against ${earlier}: ${why}.`,
    'too-long-to-explain': () =>
      'The code around the guilty step is too long for a report. `faultline reduce` makes it smaller.',
    'no-origins': ({ why }: Of<'why'>) => `The changes have no origins: ${why}.`,
    'interleaved-steps': () => 'The guilty step takes turns with the steps before it, so its changes include theirs.',
    'small-budget': ({ budget, usual }: Of<'budget' | 'usual'>, say) =>
      `Trials are slow, so the budget was ${budget}. ${say.either(`--budget ${usual}`, `Setting faultline.budget to ${usual}`, 'setting budget')} gives a sharper ranking.`,
    'no-flips': ({ why }: Of<'why'>) => `Branch flips are left out: ${why}.`,
    'no-tests-for-rarity': ({ name }: Of<'name'>) =>
      `The checkout has no regression tests for ${name}, so rarity is left out.`,
    'coverage-missing': () => "The failing run's coverage is missing, so there is no heat.",
    'coverage-build-is-old': ({ files: [first, ...others] }: { files: string[] }) =>
      `The coverage build is older than ${first}${others.length ? ` and ${others.length} more` : ''}, so lines there may be off. Build it again.`,
    'counters-lost': ({ hasGdb }: { hasGdb: boolean }) =>
      `The coverage of a run is missing: a coverage build writes no counters when it crashes or is stopped. ${hasGdb ? 'gdb could not recover them.' : 'Install gdb, which recovers them.'}`,
    'nothing-to-rank': () =>
      'No step that can be left out has a measured difference, so this ranker has nothing to rank. Try the default one.',
    'not-instrumented': (it: Preparing & { toolchain: string; hasAssertions: boolean }, say) =>
      `The compiler that runs these steps is not instrumented in ${it.toolchain}, so there is no heat.${it.hasAssertions ? '' : ' It has no assertions either, and many crashes show only with them.'} ${preparing(it, say)} builds one that has both.`,
    'passes-not-instrumented': (it: Preparing & { passes: string[] }, say) =>
      `These causal passes lie in code that is not instrumented, and get no heat: ${it.passes.join(', ')}. ${preparing(it, say)} adds the missing libraries.`,
    'code-not-instrumented': (it: Preparing & { lacking: string[] }, say) =>
      `The fault may lie in code that is not instrumented, and gets no heat: ${it.lacking.join(', ')}. ${preparing(it, say)} adds it.`,
    'bisects-executed-files': () =>
      'Only commits to the instrumented files that the failing run executes are tried. If the one found looks innocent, bisect the range before it without the paths.',
    'bisects-all-commits': () => 'No instrumented compiler ran this case, so every commit is a candidate.',
    'no-ranked-function': () => 'The report ranks no function, so no commits are listed.',
    'not-a-git-checkout': () => "The toolchain's source is not a git checkout, so no commits are listed.",
    'git-lost-function': ({ name, seconds }: { name: string; seconds?: number }) =>
      `git could not follow ${name} ${seconds ? `within ${seconds} s` : 'in this checkout'}.`,
  },
  'bad-input': {
    'needs-report': ({ what }: Of<'what'>) =>
      `${what} needs a report. Save one with "faultline isolate FILE --output report.json".`,
    'no-such-step': ({ step }: Of<'step'>) => `The report has no step ${step}.`,
    'no-such-operation': ({ name }: Of<'name'>) => `There is no operation "${name}".`,
    'user-only-operation': ({ name }: Of<'name'>) => `Refusing ${name}: only the user can ask for it.`,
    'no-such-source': ({ toolchain, path, sourceRoot }: Of<'toolchain' | 'path' | 'sourceRoot'>) =>
      `The source of ${toolchain} has no file ${path}. Give a path from ${sourceRoot}.`,
  },
  setup: {
    'other-steps': ({ toolchain }: Of<'toolchain'>) =>
      `Toolchain ${toolchain} runs other steps than this report lists. Isolate the reproducer again.`,
  },
} satisfies Messages;
