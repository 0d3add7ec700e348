// Links recompiled objects in front of an existing LLVM's.
import { existsSync } from 'node:fs';
import { mkdir, symlink, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { sha256 } from '../../../base/storage/cache';
import { modifiedAt, newestFirst, pathsIn, removeTree } from '../../../base/storage/files';
import { stampOf } from '../../../toolchain/build/digests';
import { makeFolder, writeIfChanged } from '../../../toolchain/build/files';
import { probeVersion } from '../../../toolchain/build/freshness';
import type { ComponentSource } from '../../../toolchain/builder';
import {
  coverageLinkFlags,
  machineMarksLinkFlags,
  machineMarksSource,
  runtimeCompileFlags,
  runtimeSource,
  transformsSource,
} from '../../../toolchain/coverage/flags';
import { writeBlockMap } from '../../../toolchain/coverage/write-block-map';
import type { Tool, Toolchain } from '../../../toolchain/types';
import { runClang } from './compile';
import { isRanked, isWithin } from './libraries';

import type { RecipeContext } from './recipe';
import { checkAgainstExisting } from './self-check';
import { tracerInputs } from './tracers';

export interface LinkPlan {
  component: ComponentSource;
  /** Linked whole and first, so that their copies of inline functions win. */
  first: string[];
  /** Linked only where needed, like the members of an archive that they replace. */
  replacements: string[];
  instrumented: boolean;
  assertions: boolean;
  /** False where edits are meant to change what the compiler does. */
  matchesExisting: boolean;
  forDebugger: boolean;
}

/** Each link gets a folder of its own, so a run that is under way keeps its executable and the map that fits it. */
export async function linkTool(plan: LinkPlan, context: RecipeContext): Promise<Tool> {
  const { recipe, store, host, runner, components } = context;
  const { tool, tracesOrigins, ownDriver } = plan.component;
  const existing = recipe.existingTools[tool];
  const { directory } = context.overlay ?? context;
  const compiled = (source: string) =>
    store.get({
      name: basename(source, '.c'),
      extension: '.o',
      identity: [recipe.clang.identity, probeVersion()],
      make: (output) =>
        runClang('The coverage runtime', [...runtimeCompileFlags, '-x', 'c', '-c', source, '-o', output], context),
    });
  const runtime = await Promise.all(
    [runtimeSource, machineMarksSource, ...(tracesOrigins ? [transformsSource] : [])].map(compiled),
  );
  const { inputs } = recipe.links[tool]!;
  const args = [
    ...[
      `--ld-path=${recipe.clang.linker}`,
      ...coverageLinkFlags(!!ownDriver),
      ...machineMarksLinkFlags(),
      '-Wl,--error-limit=0',
    ],
    ...(plan.forDebugger ? [] : [await withoutTheirDebugInformation(context)]),
    ...[...runtime, ...plan.first, '-Wl,--start-lib', ...plan.replacements, '-Wl,--end-lib', ...inputs],
    ...(tracesOrigins ? await tracerInputs(inputs, context) : []),
  ];
  const stamps = inputs.filter((input) => input.startsWith('/')).map(stampOf);
  const key = sha256([plan.instrumented, ...args, ...stamps].join('\0')).slice(0, 16);
  const folder = join(directory, 'bin', `${tool}-${key}`);
  const [executable, mapFile] = [ownDriver ? `bin/${tool}` : tool, 'blocks.map'];

  if (![executable, ...(plan.instrumented ? [mapFile] : [])].every((name) => existsSync(join(folder, name)))) {
    await makeFolder(folder, async (partial) => {
      host.progress({ stage: `Linking ${tool}` });
      if (ownDriver) await mkdir(join(partial, 'bin'));
      for (const name of ownDriver?.folders ?? [])
        await symlink(join(recipe.links[tool]!.prefix, name), join(partial, name));
      // Writing through a mapping would turn a full disk into a crash of the linker.
      await runClang(tool, [...args, '-Wl,--no-mmap-output-file', '-o', join(partial, executable)], context);
      if (plan.matchesExisting) await checkAgainstExisting(plan.component, join(partial, executable), context);
      if (plan.instrumented) {
        host.progress({ stage: `Mapping the blocks of ${tool} to lines` });
        const paths = { executable: join(partial, executable), mapFile: join(partial, mapFile) };
        const include = (path: string) => isRanked(path, components);
        await writeBlockMap({ ...paths, sourceRoot: recipe.sourceRoot, include }, runner);
      }
    });
  }
  return {
    path: join(folder, executable),
    assertions: plan.assertions,
    ...(ownDriver && plan.matchesExisting && { original: existing }),
    ...(plan.instrumented && { instrumentation: { kind: 'blocks', mapFile: join(folder, mapFile) } }),
  };
}

/** A flag for the linker. The objects of a Debug build have gigabytes of it, and only our own line tables are read. */
export async function withoutTheirDebugInformation({ directory }: RecipeContext): Promise<string> {
  const script = 'SECTIONS { /DISCARD/ : { */CMakeFiles/*(.debug_*) *.a:*(.debug_*) } } INSERT AFTER .bss;\n';
  return `-T${await writeIfChanged(join(directory, 'generated/debug-information.ld'), script)}`;
}

const graceMilliseconds = 60 * 60_000;
const mostRetired = 4;

/** Removes links that no manifest names any more. The latest stay for a while, as a run may still be using them. */
export async function removeOldLinks(inUse: readonly (Toolchain['tools'] | undefined)[], directory: string) {
  const paths = inUse.flatMap((tools) => Object.values(tools ?? {}).map((tool) => tool!.path));
  const folders = pathsIn(join(directory, 'bin'));
  const used = new Set(folders.filter((folder) => paths.some((path) => isWithin(folder, path))));
  for (const folder of used) await utimes(folder, new Date(), new Date());
  for (const [index, folder] of newestFirst(folders.filter((folder) => !used.has(folder))).entries()) {
    if (index >= mostRetired || Date.now() - modifiedAt(folder) > graceMilliseconds) await removeTree(folder);
  }
}
