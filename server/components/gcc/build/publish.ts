// Copies a built GCC out of its build folder, and maps its blocks to lines.
import { existsSync } from 'node:fs';
import { copyFile, cp, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { succeeded } from '../../../base/process/runner';
import { sandboxFor } from '../../../base/process/sandbox';
import { sha256 } from '../../../base/storage/cache';
import { pathsIn, removeTree } from '../../../base/storage/files';
import { makeFolder } from '../../../toolchain/build/files';
import type { BuildContext, Manifest } from '../../../toolchain/builder';
import { blockMapVersion } from '../../../toolchain/coverage/map-file';
import { writeBlockMap } from '../../../toolchain/coverage/write-block-map';
import type { GccTree } from './configure';

const programs = ['cc1', 'xgcc'];
const headerFolders = ['include', 'include-fixed'];
const mapName = 'cc1.map';

const toolsDirectory = (directory: string) => join(directory, 'tools');

/** Copies the compiler out of the build folder and maps it, so that a rebuild disturbs no isolation that is running. */
export async function publish(tree: GccTree, context: BuildContext): Promise<Pick<Manifest, 'buildId' | 'tools'>> {
  const built = join(tree.buildDirectory, 'gcc');
  const hashes = await Promise.all(programs.map(async (name) => sha256(await readFile(join(built, name)))));
  const buildId = sha256(`${hashes.join()} ${blockMapVersion}`).slice(0, 16);
  const target = join(toolsDirectory(context.directory), buildId);

  if (!existsSync(target)) {
    context.host.progress({ stage: "Mapping cc1's blocks to lines" });
    await makeFolder(target, async (partial) => {
      for (const name of programs) await copyFile(join(built, name), join(partial, name));
      for (const name of headerFolders.filter((name) => existsSync(join(built, name)))) {
        await cp(join(built, name), join(partial, name), { recursive: true });
      }
      await checkCompiles(partial, context);
      const include = (path: string) => path.startsWith('gcc/');
      const request = { executable: join(built, 'cc1'), sourceRoot: tree.sourceRoot, mapFile: join(partial, mapName) };
      await writeBlockMap({ ...request, include }, context.runner);
    });
  }
  const instrumentation = { kind: 'blocks' as const, mapFile: join(target, mapName) };
  const gcc = { path: join(target, 'xgcc'), args: [`-B${target}/`], assertions: true };
  const cc1 = { path: join(target, 'cc1'), assertions: true, instrumentation };
  return { buildId, tools: { gcc, cc1 } };
}

export async function removeToolsExcept(buildIds: (string | undefined)[], directory: string): Promise<void> {
  for (const path of pathsIn(toolsDirectory(directory))) if (!buildIds.includes(basename(path))) await removeTree(path);
}

async function checkCompiles(folder: string, { runner, host }: BuildContext): Promise<void> {
  const sandbox = sandboxFor(host, { readable: [folder], writable: [] });
  const result = await runner.within({ sandbox }).run({
    file: join(folder, 'xgcc'),
    args: [`-B${folder}/`, '-S', '-x', 'c', '-', '-o', '-'],
    input: '#include <limits.h>\n#include <stdio.h>\nint main(void) { return printf("%d", INT_MAX); }\n',
    limits: { seconds: 60 },
  });
  if (succeeded(result)) return;
  const output = result.stderr.trim().split('\n').slice(0, 8).join('\n');
  throw errorOf('built-gcc-fails', { output }).offering('show-log');
}
