// Finds MLIR's regression tests.
import { once, sortBy } from 'lodash-es';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RegressionTests } from '../../analysis/stages/types';
import { sha256 } from '../../base/storage/cache';
import { walk } from '../../toolchain/build/files';
import { runLineFlags } from '../llvm/regression-tests';
import { mlir } from './component';
import { dialectFolders } from './dialects';
import type { MlirStage } from './stage';

const [mostTests, largestBytes] = [60, 60_000];

export const foldersFor = (input: string, sourceRoot: string) => dialectFolders(input, sourceRoot, 'mlir/test/Dialect');

export function regressionTests({ setup: { tool, context }, steps, input }: MlirStage): RegressionTests | undefined {
  const { sourceRoot } = context.toolchain;
  if (!sourceRoot) return undefined;
  const all = once(() =>
    mlir.testFolders
      .flatMap((folder) =>
        walk(sourceRoot, folder)
          .files.filter((path) => path.endsWith('.mlir'))
          .sort(),
      )
      .flatMap((path) => {
        const text = readFileSync(join(sourceRoot, path), 'latin1');
        const lines = text.replace(/\\\n\/\/ *RUN:/g, ' ').matchAll(/RUN: *(?:not )?mlir-opt ([^|\n]*)/g);
        const commands = Array.from(lines, ([, line]) => runLineFlags(mlir.compiler, line!))
          .filter((args) => args !== undefined)
          .map((args) => ({
            ...tool.command([
              ...args.filter((it) => !it.includes('threading')),
              '--mlir-disable-threading',
              join(sourceRoot, path),
            ]),
            access: { readable: [join(sourceRoot, 'mlir/test')] },
          }));
        return commands.length > 0
          ? { path, bytes: text.length, stamp: sha256(text).slice(0, 12), commands, isComplete: false }
          : [];
      }),
  );
  const pass = steps.findLast(({ required }) => !required)?.name;
  const folders = foldersFor(input, sourceRoot);
  const runsPass = ({ args }: { args: readonly string[] }) => !!pass && args.slice(0, -1).join().includes(pass);
  return {
    name: [pass, folders[0]?.replace(/.*\//, '')].filter(Boolean).join('-') || 'mlir',
    all: async () => all(),
    async commands() {
      const small = all().filter(({ bytes }) => bytes <= largestBytes);
      const runs = small.map(({ path, commands }) => ({ path, command: commands.find(runsPass) ?? commands[0]! }));
      const likeness = ({ path, command }: (typeof runs)[number]) =>
        Number(runsPass(command)) + 2 * Number(path.startsWith(`${folders[0]}/`));
      return sortBy(
        runs,
        (it) => -likeness(it),
        ({ path }) => sha256(path),
      )
        .slice(0, mostTests)
        .map(({ command }) => command);
    },
    directories: async () => folders.slice(0, 2),
  };
}
