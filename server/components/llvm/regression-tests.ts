// Finds LLVM's regression tests for a pass or a target.
import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { RegressionTests } from '../../analysis/stages/types';
import { CompilerName } from '../../base/protocol/report';
import { sha256 } from '../../base/storage/cache';
import { attempt } from '../../base/storage/files';
import { splitWords } from '../../base/text/shell-words';
import { safeFlags } from '../../input/flags';
import { backEnd } from '../llvm-codegen/component';
import { middleEnd } from '../llvm-opt/component';
import type { LlvmTool } from './tools';
import { targetOf } from './versions/targets';

interface TestRun {
  /** Relative to the source root. */
  path: string;
  args: string[];
  bytes: number;
}

// Counted rather than timed, so that every machine takes the same sample.
const mostTests = 400;
const largestTestBytes = { opt: 100_000, llc: 25_000 };

export function passTests(passNames: string[], opt: LlvmTool, sourceRoot: string): RegressionTests {
  const names = new Set(passNames.map((name) => /^\w+<(.*)>$/.exec(name)?.[1] ?? name));
  const runsPass = (command: string) =>
    command.split(/[\s=,'"()<>;]+/).some((word) => names.has(word.replace(/^--?/, '')));

  return testsOf([...names].sort().join(', '), 'opt', opt, sourceRoot, middleEnd.testFolders, () =>
    findRuns(sourceRoot, middleEnd.testFolders, 'opt', runsPass),
  );
}

export function targetTests(architecture: string, llc: LlvmTool, sourceRoot: string): RegressionTests {
  const target = targetOf(architecture);
  const folders = target ? backEnd.testFolders.map((folder) => `${folder}/${target}`) : [];
  return testsOf(`${target ?? architecture} code generation`, 'llc', llc, sourceRoot, folders, () =>
    findRuns(sourceRoot, folders, 'llc', () => true),
  );
}

function testsOf(
  name: string,
  program: 'opt' | 'llc',
  tool: LlvmTool,
  sourceRoot: string,
  /** Those of all the tool's tests. */
  folders: readonly string[],
  find: () => Promise<TestRun[]>,
): RegressionTests {
  // Trials print text, and the code that does so must not look rare.
  const asText = program === 'opt' ? ['-S'] : [];
  const access = { readable: [join(sourceRoot, 'llvm/test')] };
  return {
    name,
    printing: (args) => ({ ...tool.command([]), args: [...args.slice(0, -1), '-'], access }),
    async commands() {
      const small = (await find()).filter(({ bytes }) => bytes <= largestTestBytes[program]);
      const sample = small.map((run) => ({ run, key: sha256(run.path) })).sort((a, b) => (a.key < b.key ? -1 : 1));
      return sample.slice(0, mostTests).map(({ run }) => ({
        ...tool.command([...run.args, ...asText, join(sourceRoot, run.path), '-o', '/dev/null']),
        access,
      }));
    },
    all: async () =>
      Array.from(await testFilesIn(sourceRoot, folders), ({ path, text }) => {
        const lines = runLinesOf(text);
        // ; RUN: opt < %s -passes=gvn -S 2>&1 | FileCheck %s
        const flags = lines.map(
          (line) => line.startsWith(`${program} `) && runLineFlags(program, line.split('|')[0]!.slice(program.length)),
        );
        const commands = flags.flatMap((args) =>
          args ? { ...tool.command([...args, ...asText, join(sourceRoot, path), '-o', '-']), access } : [],
        );
        const isOnlyChecked = (line: string) =>
          /^[^|]*(\| *FileCheck [^|]*)?$/.test(line) && keepsAllFlags(program, line.split('|')[0]!);
        return {
          path,
          stamp: sha256(text).slice(0, 8),
          commands,
          isComplete: commands.length === lines.length && lines.every(isOnlyChecked),
        };
      }).filter(({ commands, isComplete }) => commands.length > 0 || !isComplete),

    commandWith: async (command, toolchain) => ({ ...command, file: (await tool.of(program, toolchain)).tool.path }),

    async directories() {
      const counts = new Map<string, number>();
      for (const { path } of await find()) {
        const folder = path.split('/').slice(0, 4).join('/');
        counts.set(folder, (counts.get(folder) ?? 0) + 1);
      }
      // Other passes' tests use a pass to tidy up, which does not make them its tests.
      const most = Math.max(...counts.values());
      return [...counts]
        .filter(([, count]) => count * 2 >= most)
        .sort((a, b) => b[1] - a[1])
        .map(([folder]) => folder);
    },
  };
}

/** The first suitable command of each test file. */
export async function findRuns(
  sourceRoot: string,
  folders: readonly string[],
  program: 'opt' | 'llc',
  suits: (command: string) => boolean,
): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  for (const { path, text } of await testFilesIn(sourceRoot, folders)) {
    const args = runLinesOf(text)
      .flatMap((line) => (line.startsWith(`${program} `) ? line.slice(program.length).split('|')[0]! : []))
      .filter(suits)
      .map((command) => runLineFlags(program, command))
      .find(Boolean);
    if (args) runs.push({ path, args, bytes: text.replace(/^\s*;.*\n/gm, '').length });
  }
  return runs;
}

/** Each is read only when its turn comes, as together they have hundreds of megabytes. */
async function testFilesIn(sourceRoot: string, folders: readonly string[]) {
  const listed = folders.map(async (folder) => {
    const names = await readdir(join(sourceRoot, folder), { recursive: true }).catch(() => []);
    return names.filter((name) => name.endsWith('.ll')).map((name) => `${folder}/${name}`);
  });
  const paths = (await Promise.all(listed)).flat();
  return (function* () {
    for (const path of paths) yield { path, text: readFileSync(join(sourceRoot, path), 'latin1') };
  })();
}

/** Each is copied, or it would keep the whole text in memory. */
const runLinesOf = (text: string) =>
  Array.from(text.replace(/\\\n; *RUN:/g, ' ').matchAll(/^; *RUN: *(.*)/gm), ([, line]) =>
    Buffer.from(line!, 'latin1').toString(),
  );

/** Whether the flags that are left out of a run without lit, such as those for remarks or debug output, change nothing that it checks. */
function keepsAllFlags(program: CompilerName, command: string): boolean {
  const kept = runLineFlags(program, command.slice(program.length)) ?? [];
  const given = attempt(() => splitWords(command.replace(/<? *%s|\s\d?> *\S+/g, ' '))) ?? [];
  return (
    given.filter((word) => word.startsWith('-') && !/^--?(S|o|disable-output)?$/.test(word)).length <=
    kept.filter((word) => word.startsWith('-')).length
  );
}

/** The safe flags of a command in a test, without its input and outputs. */
export function runLineFlags(program: CompilerName, command: string): string[] | undefined {
  const flags = command.replace(/<? *%s(?=\s|$)|\s\d?> *(&\d|\S+)|-o +\S+/g, ' ');
  // Other substitutions stand for files that only lit provides.
  if (!command.includes('%s') || flags.includes('%')) return undefined;
  try {
    return safeFlags(program, splitWords(flags)).filter((flag) => !/^--?debug(-only.*)?$/.test(flag));
  } catch {
    return undefined;
  }
}
