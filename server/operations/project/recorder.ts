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
  /** A copy of the object that it compiled, which the build may have moved or removed since. */
  copy?: string;
}

/** The command for C, and that for C++. */
export type Drivers = Record<'c' | 'cxx', string[]>;

const names = { c: ['cc', 'gcc', 'clang', 'c89', 'c99'], cxx: ['c++', 'g++', 'clang++'] };

const copyObject = `compiles= previous= output= source=
for word; do
  case $previous:$word in -o:*) output=$word ;; *:-c) compiles=1 ;; *:*.[cC] | *:*.c[cpx+]*) source=\${word##*/} ;; esac
  previous=$word
done
test -z "$compiles" || cp -- "\${output:-\${source%.*}.o}" "$record.o" 2> /dev/null`;

/** Returns the variables that make a build use it. `flags` come last in every command. */
export function installRecorder(folder: string, log: string, drivers: Drivers, flags: readonly string[]) {
  mkdirSync(folder, { recursive: true });
  mkdirSync(log, { recursive: true });
  for (const language of ['c', 'cxx'] as const) {
    // The shell's printf writes in pieces, so each run has a file of its own.
    const script = `#!/bin/sh
${joinWords(drivers[language])} "$@" ${joinWords(flags)}
status=$?
record=$(mktemp ${joinWords([join(log, 'XXXXXXXX')])})
printf '%s\\0' $status ${language} "$(pwd -P)" "$@" ${joinWords(flags)} > "$record"
${copyObject}
exit $status
`;
    const prefixed = names[language].map((name) => `${machine()}-linux-gnu-${name}`);
    for (const name of [...names[language], ...prefixed]) writeFileSync(join(folder, name), script, { mode: 0o755 });
  }
  return { CC: join(folder, 'cc'), CXX: join(folder, 'c++') };
}

/** In the order in which they ended. */
export function invocationsIn(log: string): Invocation[] {
  return newestFirst(pathsIn(log).filter((path) => !path.endsWith('.o')))
    .reverse()
    .flatMap((path) => {
      const [status, language, cwd, ...args] = readQuietly(path).split('\0').slice(0, -1);
      const expanded = args.flatMap((arg) =>
        arg.startsWith('@') && existsSync(resolve(cwd!, arg.slice(1)))
          ? splitWords(readQuietly(resolve(cwd!, arg.slice(1))).replaceAll('\n', ' '))
          : arg,
      );
      const copy = existsSync(`${path}.o`) ? `${path}.o` : undefined;
      return cwd ? { status: Number(status), isCxx: language === 'cxx', cwd, args: expanded, copy } : [];
    });
}
