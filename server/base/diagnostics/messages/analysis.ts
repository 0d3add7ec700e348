// Messages about reproducing a failure, and about what else could explain it.
import type { Diagnostic, Messages, Of, Voice } from '../voice';

interface Denial {
  denied: string;
  hasRunner: boolean;
}
type Refused = { lines: string[] };

type Said = { said?: string };

const quoting = (said?: string) => (said ? `\n${said}\n` : '');
const all = (diagnostics: Diagnostic[], say: Voice) => diagnostics.map(say.words).join(' ');
const programDenied = ({ denied, hasRunner }: Denial) =>
  `The sandbox denied the program${hasRunner ? ' or its runner' : ''} ${denied}.`;
const ifTrusted = (say: Voice) => `If you trust the input, ${say.addNoSandbox}.`;
const afterDenial = ({ cause, denied }: { cause: Diagnostic; denied: string }, say: Voice) =>
  `${say.words(cause)}\nThe sandbox denied the compiler ${denied}. If you trust the input, name that folder with -I among your own flags, or ${say.addNoSandbox}.`;
const unbounded = (what: string) =>
  `Refusing ${what}: it could read outside the workspace. Name the file plainly, or give the preprocessed source.`;
const readBy = (toolchain: string | undefined, say: Voice) =>
  toolchain
    ? ` The toolchain ${toolchain} reads it as it is (${say.either(`--toolchain ${toolchain}`, 'make it the default', 'toolchains')}).`
    : '';

const makeItStable = 'A build with assertions or sanitizers may make it stable.';

export const analysis = {
  note: {
    'baseline-tools': () => 'The tools are those from before your edit, and so are any lines of their source.',
    'candidate-failed': ({ count, origin }: Of<'count' | 'origin'>) =>
      `Of the ${count} candidates in the input, this one failed: ${origin}.`,
    'flags-guessed': ({ flags }: Of<'flags'>) => `No flags were given. It fails with ${flags}.`,
    'other-commit': ({ at, baseCommit }: Of<'at' | 'baseCommit'>) =>
      `The checkout is at ${at}, not at the entry's base commit ${baseCommit}.`,
    rewritten: (it: Of<'toolchain' | 'name'> & { changes: string[]; isExact: boolean; reader?: string }, say) =>
      `The toolchain ${it.toolchain} refuses ${it.name} as it is, so this was changed: ${it.changes.join('; ')}.${it.isExact ? '' : ' That may change what the passes do.'}${readBy(it.reader, say)}`,
    'slow-compile': ({ seconds }: Of<'seconds'>) =>
      `The instrumented compiler is slow on this input, and takes ${seconds} s. It does not hang.`,
    'only-original-pipeline': () =>
      'The failure shows under your own pipeline, but not under the list of passes that opt prints for it. So that pipeline is one step.',
    'only-printed-pipeline': () =>
      'Your command itself does not fail in this way: only the list of passes that the compiler prints for it does. These steps may belong to another bug.',
    'printed-pipeline-differs': () =>
      'The list of passes that opt prints for your command gives other output than the command itself. Both fail, and the steps are those of the list.',
    'program-denied': programDenied,
    'harmless-denial': (denial: Denial) => `${programDenied(denial)} The reference build is right in spite of that.`,
    'no-failure': ({ tried, toolchain, reasons }: { tried: string[]; toolchain: string; reasons: string[] }) =>
      `The failure does not reproduce with ${tried.join('; ')} in ${toolchain}: ${reasons.join('; ')}.`,
    'slow-to-read': (_: object, say) => `Reading the input alone takes that long. Raise ${say.option('timeout')}.`,
    'script-always-fails': () =>
      'The test script probably always exits with 0, which means "still failing". Try it on a correct output.',
    'wrong-expected-output': ({ summary }: Of<'summary'>) =>
      `The expected output is probably wrong, or depends on addresses. ${summary}`,
    'wrong-reference-flags': ({ summary }: Of<'summary'>) =>
      `The reference flags probably change what the program means. ${summary}`,
    'unportable-program': ({ summary }: Of<'summary'>) =>
      `The program probably depends on addresses, on memory that it never wrote, or on what the flags define. ${summary}`,
  },
  warning: {
    'another-failure': ({ reported, summary }: Of<'reported' | 'summary'>) =>
      `The text reports ${reported}, which does not show. This failure is another, and may be another bug: ${summary}`,
    'suspect-denial': (denial: Denial) => `${programDenied(denial)} That alone may be why it goes wrong.`,
    'out-of-memory': () =>
      'The compiler ran out of memory: runs get 4 GiB, or your `ulimit -v`. With more it may finish.',

    'depends-on-addresses': () =>
      'Two sanitized builds of the program behave differently, so it depends on addresses or on something else that the language leaves open.',
    'floating-point-freedom': ({ what }: Of<'what'>) =>
      `The difference comes from ${what}, which permits other floating-point results.`,
    'asks-optimiser': ({ name }: Of<'name'>) =>
      `The difference comes from ${name}, whose value depends on the optimisation level.`,

    'missing-extensions': ({ missing }: { missing: string[] }) =>
      `The program died of SIGILL, and is built for instructions that this processor lacks: ${missing.join(', ')}.`,
    'fails-without-passes': ({ causes }: { causes: Diagnostic[] }, say) =>
      `The failure is there with every pass off, so nothing shows the compiler to be at fault. ${all(causes, say)}`,
  },
  'not-reproduced': {
    'not-reproduced': (
      { finding, checked, caveats }: { finding: Diagnostic; checked?: Diagnostic; caveats: Diagnostic[] },
      say,
    ) =>
      `${all([finding, checked ?? []].flat(), say)} Check the flags and the toolchain. ${all(caveats, say)}`.trimEnd(),
    'gone-with-edit': ({ toolchain, summary }: Of<'toolchain' | 'summary'>, say) =>
      `The failure has gone with your edit to ${toolchain}. Before it: ${summary}${say.either('\nAdd --baseline to use the tools from before the edit.', '')}`,
  },
  'bad-input': {
    refused: ({ tool, name, lines, reader }: Of<'tool' | 'name'> & Refused & { reader?: string }, say) =>
      [
        `${tool} refuses ${name} or its flags. Correct them, or choose a toolchain of the right version.${readBy(reader, say)}`,
        ...lines,
      ].join('\n'),
    'missing-target-header': ({ name, header, lines }: Of<'name' | 'header'> & Refused) =>
      [
        `${name} needs ${header}, and this machine has none for that target. Give the preprocessed source, or your flags with a --sysroot.`,
        ...lines,
      ].join('\n'),
    'passes-when-rewritten': ({ note, name }: { note: Diagnostic; name: string }, say) =>
      `${say.words(note)} No failure shows after that, which says nothing of ${name} as it is. Correct it, or choose a newer toolchain.`,
    'refused-after-denial': afterDenial,
    'absolute-header': ({ name }: Of<'name'>) => `The header ${name} needs a relative path.`,
    'unbounded-assembly': () => unbounded('assembly that includes a file'),
    'unbounded-macro': () => unbounded('an #include of a macro'),
    'unbounded-include': ({ line }: { line: string }) => unbounded(line),
    'bad-alive-argument': ({ complaint }: Of<'complaint'>, say) =>
      `alive-tv: ${complaint}. Check ${say.option('alive-arg')}.`,
  },
  setup: {
    'setup-after-denial': afterDenial,
    'killed-from-outside': ({ program, signal }: Of<'program' | 'signal'>, say) => {
      const causes: Record<string, () => string> = {
        SIGKILL: () => `The system may have run out of memory. Free some, or lower ${say.option('jobs')}.`,
        SIGTERM: () => 'Another program stopped it. Run again.',
        SIGXFSZ: () => 'It wrote a larger file than is allowed. Check `ulimit -f`.',
        SIGXCPU: () => 'It used more processor time than is allowed. Check `ulimit -t`.',
      };
      return `${program} was ended by ${signal}. ${causes[signal]!()}`;
    },
  },
  'cannot-judge': {
    'cannot-judge': ({ name, reasons }: { name: string; reasons: Diagnostic[] }, say) =>
      `Cannot judge ${name}. ${all(reasons, say)}`,
    'no-verdict': ({ reason }: { reason: Diagnostic }, say) => say.words(reason),
    doubt: ({ doubt }: { doubt: Diagnostic }, say) => `${say.words(doubt)} To go on regardless, ${say.addAnyway}.`,
    'unjudged-after-denial': afterDenial,
    'passes-without-flag': () => 'No failure shows without it.',
    'needs-assertions': (it: { toolchain: string; isPartial: boolean; ifWrongCode?: Diagnostic }, say) => {
      const lack = `Toolchain ${it.toolchain} has no assertions${it.isPartial ? ' in some of these passes' : ''}, and many crashes need them. ${say.prepare('`faultline prepare`')} builds one that does.`;
      return it.ifWrongCode
        ? `${lack} If the bug is wrong code: ${say.words(it.ifWrongCode)}`
        : `No failure shows. ${lack}`;
    },
    'too-much-output': ({ name, compiler }: Of<'name' | 'compiler'>) =>
      `Cannot judge ${name}: ${compiler} was stopped for printing more than 64 MiB. Reduce the input, or drop the flags that print.`,
    'unstable-failure': ({ summary }: Of<'summary'>) =>
      `The failure does not come every time (${summary}), so trials would prove nothing. ${makeItStable}`,
    'unstable-in-parts': ({ summary }: Of<'summary'>) =>
      `The failure (${summary}) does not come again when the files are compiled one by one, so trials would prove nothing. Make it stable.`,
    'unstable-when-reducing': ({ tool }: Of<'tool'>) =>
      `The failure does not come every time under plain ${tool}, so it cannot be reduced. ${makeItStable}`,
    'out-of-memory-without-passes': () =>
      'The compiler runs out of memory with every pass off. Reduce the input, or raise `ulimit -v`.',
    'wrong-after-denial': (denial: Denial, say) =>
      `${programDenied(denial)} That alone may be why it goes wrong. ${ifTrusted(say)}`,
    'right-after-denial': (denial: Denial, say) =>
      `${programDenied(denial)} That may hide the failure. ${ifTrusted(say)}`,
    'reference-denied': (it: Denial & { cause: Diagnostic }, say) =>
      `${programDenied(it)} ${ifTrusted(say)} ${say.words(it.cause)}`,
    'script-stopped': ({ ending }: Of<'ending'>, say) =>
      `The test script ${ending}. Raise ${say.option('timeout')}, or correct the script.`,
    'script-unstable': () => 'The test script gives different answers for the same output. Make it stable.',
    'programs-not-allowed': () =>
      'Only running this program would tell, and the user has not let a model run programs. They can, with "faultline mcp --allow-programs" or the setting faultline.models.allowPrograms. IR is judged without running it.',
    'program-does-not-link': ({ said }: Said, say) =>
      `The program does not link. If it needs libraries, add them to the flags, or use ${say.option('test')}.${quoting(said)}`,
    'machine-code-not-judged': ({ what }: Of<'what'>, say) =>
      `It compiles, but the machine code could not be checked: there is no verdict on ${what}. Add a main function, or use ${say.option('test')}.`,
    'harness-does-not-build': ({ said }: Said) =>
      `It compiles, but the harness that would call its functions does not build.${quoting(said)}`,
    'machine-code-needs-qemu': ({ architecture }: Of<'architecture'>) =>
      `It compiles, but running the machine code needs qemu-${architecture}. Install qemu-user.`,
    'machine-code-needs-extension': ({ extensions }: { extensions: string[] }, say) =>
      `It compiles, but the machine code has instructions that neither this processor nor QEMU runs${extensions.length ? ` (${extensions.join(' ')})` : ''}. Install a later QEMU, or name an emulator with ${say.option('runner')}.`,
    'machine-code-needs-helper': ({ symbols, architecture }: Of<'architecture'> & { symbols: string[] }) =>
      `It compiles, but the machine code calls what no library for ${architecture} and this ABI defines: ${symbols.slice(0, 5).join(', ')}. Install the target's libgcc and C library, if there are any.`,
    'program-unstable': () =>
      'The program goes wrong in some runs only, so a trial would prove nothing. Make it stable.',

    'needs-runner': (_: object, say) =>
      `The program is built for another kind of processor. Name an emulator with ${say.option('runner')}, such as qemu-aarch64.`,
    'needs-other-processor': ({ cause }: { cause: Diagnostic }, say) =>
      `${say.words(cause)} Run it on one that has them, or name an emulator with ${say.option('runner')}.`,
    'reference-is-slow': (_: object, say) =>
      `The program did not finish in time, but its reference is slow too. Raise ${say.option('timeout')}.`,
    'reference-does-not-build': ({ said }: Said, say) =>
      `The reference program does not build. Check ${say.option('reference')}, or give ${say.option('expect-stdout')} or ${say.option('test')}.${quoting(said)}`,
    'reference-stopped': ({ ending }: Of<'ending'>, say) =>
      `The reference program ${ending}, so it proves nothing. Raise ${say.option('timeout')}, or give ${say.option('expect-stdout')}.`,
    'reference-crashes': ({ ending }: Of<'ending'>, say) =>
      `The reference program ${ending}, so it proves nothing. Without optimisation, deep recursion overflows the stack. Raise \`ulimit -s\`, or give ${say.either('--reference=-O1', '-O1 as the reference flags', 'judging')} or ${say.option('expect-stdout')}.`,
    'reference-depends-on-addresses': (_: object, say) =>
      `The reference program's behaviour depends on addresses, which change from run to run and from build to build. Keep them out of its output, or judge it with ${say.option('test')}.`,
    'reference-unstable': (_: object, say) =>
      `The reference program behaves differently from run to run. Make it deterministic, or judge it with ${say.option('test')}.`,
    'refinement-unknown': ({ why, hasAlive }: { why: string; hasAlive: boolean }, say) =>
      `The passes change this IR, but ${why}. ${
        hasAlive
          ? `Try ${say.option('alive-arg')}, a longer ${say.option('timeout')}, or`
          : `Name alive-tv with ${say.option('alive-tv')}${say.either(' or FAULTLINE_ALIVE_TV', '')}, give the IR a main function, or use`
      } ${say.option('test')}.`,
    'deliberate-change': ({ passes }: { passes: string[] }, say) =>
      `The IR behaves differently after ${passes.join(', ')}, which changes behaviour on purpose. Leave that out of the pipeline, give the IR a main function, or use ${say.option('test')}.`,
  },
} satisfies Messages;
