// Stands in for the compilers during a project's build, and reads what they were asked to do.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { machine } from 'node:os';
import { join, resolve } from 'node:path';
import { newestFirst, pathsIn, readQuietly } from '../../base/storage/files';
import { joinWords, splitWords } from '../../base/text/shell-words';

/** One run of a compiler's driver. */
export interface Invocation {
  status: number;
  isCxx: boolean;
  cwd: string;
  args: string[];
}

/** The command for C, and that for C++. */
export type Drivers = Record<'c' | 'cxx', string[]>;

const names = { c: ['cc', 'gcc', 'clang', 'c89', 'c99'], cxx: ['c++', 'g++', 'clang++'] };

/** Returns the variables that make a build use it. `flags` come last in every command. */
export function installRecorder(folder: string, log: string, drivers: Drivers, flags: readonly string[]) {
  mkdirSync(folder, { recursive: true });
  mkdirSync(log, { recursive: true });
  for (const language of ['c', 'cxx'] as const) {
    // The shell's printf writes in pieces, so each run has a file of its own.
    const script = `#!/bin/sh
${joinWords(drivers[language])} "$@" ${joinWords(flags)}
status=$?
printf '%s\\0' $status ${language} "$(pwd -P)" "$@" ${joinWords(flags)} > "$(mktemp ${joinWords([join(log, 'XXXXXXXX')])})"
exit $status
`;
    const prefixed = names[language].map((name) => `${machine()}-linux-gnu-${name}`);
    for (const name of [...names[language], ...prefixed]) writeFileSync(join(folder, name), script, { mode: 0o755 });
  }
  return { CC: join(folder, 'cc'), CXX: join(folder, 'c++') };
}

/** In the order in which they ended. */
export function invocationsIn(log: string): Invocation[] {
  return newestFirst(pathsIn(log))
    .reverse()
    .flatMap((path) => {
      const [status, language, cwd, ...args] = readQuietly(path).split('\0').slice(0, -1);
      const expanded = args.flatMap((arg) =>
        arg.startsWith('@') && existsSync(resolve(cwd!, arg.slice(1)))
          ? splitWords(readQuietly(resolve(cwd!, arg.slice(1))).replaceAll('\n', ' '))
          : arg,
      );
      return cwd ? { status: Number(status), isCxx: language === 'cxx', cwd, args: expanded } : [];
    });
}
