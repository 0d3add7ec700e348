// Decides whether smaller C or C++ still has the failure.
import type { Verdict } from '../judges/judge';
import { sameFailureIn, type KnownFailure } from '../reproduce/same-failure';
import { buildSource, driversFor, type Compile } from '../rule-out/source-build';
import type { Session } from '../session';

/** What a reducer likes to bring about, and sanitizers miss. Each name is clang's and GCC's alike. */
const hazards = [
  ...['return-type', 'implicit-function-declaration', 'implicit-int', 'int-conversion', 'incompatible-pointer-types'],
  ...['format', 'uninitialized', 'sequence-point', 'main'],
];

/** Judges smaller versions of a reproducer's C or C++. */
export function sourceCheck(original: Compile, known: KnownFailure, session: Session) {
  // What a smaller program should print is what it prints unoptimised.
  const own = {
    ...session,
    judging: { ...session.judging, expectedStdout: undefined },
    host: { ...session.host, progress() {} },
  };
  const withSource = (content: Buffer) => ({
    ...original,
    reproducer: { ...original.reproducer, args: original.args, content },
  });
  const hazardsIn = async (content: Buffer) => {
    const [driver] = driversFor(original, 'clang', 'gcc');
    const flags = ['-fsyntax-only', ...hazards.map((name) => `-W${name}`)];
    const { process } = await buildSource(driver!, flags, withSource(content), session);
    return process.exitCode === 0 ? (process.stderr.match(/(?<=\[)-W[\w-]+/g) ?? []) : undefined;
  };
  let allowed: Promise<string[] | undefined> | undefined;

  return async (content: Buffer): Promise<Verdict> => {
    if (known.failure.kind === 'miscompilation') {
      const atFirst: string[] | undefined = await (allowed ??= hazardsIn(original.reproducer.content));
      const found = atFirst && (await hazardsIn(content));
      if (atFirst && !found) return { outcome: 'other', summary: 'It does not compile.' };
      const added = found?.find((warning) => !atFirst!.includes(warning));
      if (added) return { outcome: 'other', summary: `It may have undefined behaviour (${added}).` };
    }
    return sameFailureIn(withSource(content).reproducer, original.toolchain, known, own);
  };
}
