import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rename, rm, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { coverageLinkFlags, runtimeCompileFlags, runtimeSource } from '../../../toolchain/coverage/flags';
import { writeBlockMap } from '../../../toolchain/coverage/write-block-map';
import { sha256 } from '../../../base/storage/cache';
import { stampOf } from '../../../toolchain/build/digests';
import { probeVersion } from '../../../toolchain/build/freshness';
import type { Tool, Toolchain } from '../../../toolchain/types';
import { runClang } from './compile';
import { isRanked } from './libraries';
import { originsInputs } from './origins';
import type { RecipeContext, ToolName } from './recipe';

export interface LinkPlan {
  tool: ToolName;
  /** Linked whole and first, so that their copies of inline functions win. */
  first: string[];
  /** Linked only where needed, like the members of an archive that they replace. */
  replacements: string[];
  instrumented: boolean;
  assertions: boolean;
  /** Throws when the new executable is no good. */
  check(executable: string): Promise<void>;
}

/** Each link gets a folder of its own, so a run that is under way keeps its executable and the map that fits it. */
export async function linkTool(plan: LinkPlan, context: RecipeContext): Promise<Tool> {
  const { recipe, store, host, runner } = context;
  const { directory } = context.overlay ?? context;
  const runtime = await store.get({
    name: 'runtime',
    extension: '.o',
    identity: [recipe.clang.identity, probeVersion()],
    make: (output) =>
      runClang('The coverage runtime', [...runtimeCompileFlags, '-x', 'c', '-c', runtimeSource, '-o', output], context),
  });
  const { inputs } = recipe.links[plan.tool]!;
  const args = [
    ...[`--ld-path=${recipe.clang.linker}`, ...coverageLinkFlags(), '-Wl,--error-limit=0'],
    ...[runtime, ...plan.first, '-Wl,--start-lib', ...plan.replacements, '-Wl,--end-lib', ...inputs],
    ...(plan.tool === 'opt' ? await originsInputs(context) : []),
  ];
  const stamps = inputs.filter((input) => input.startsWith('/')).map(stampOf);
  const key = sha256([plan.instrumented, ...args, ...stamps].join('\0')).slice(0, 16);
  const folder = join(directory, 'bin', `${plan.tool}-${key}`);
  const [executable, mapFile] = [plan.tool, 'blocks.map'];

  if (![executable, ...(plan.instrumented ? [mapFile] : [])].every((name) => existsSync(join(folder, name)))) {
    const partial = join(directory, 'bin', 'partial');
    await rm(partial, { recursive: true, force: true });
    await mkdir(partial, { recursive: true });
    try {
      host.progress({ stage: `Linking ${plan.tool}` });
      // Writing through a mapping would turn a full disk into a crash of the linker.
      await runClang(plan.tool, [...args, '-Wl,--no-mmap-output-file', '-o', join(partial, executable)], context);
      await plan.check(join(partial, executable));
      if (plan.instrumented) {
        host.progress({ stage: `Mapping the blocks of ${plan.tool} to lines` });
        const paths = { executable: join(partial, executable), mapFile: join(partial, mapFile) };
        await writeBlockMap({ ...paths, sourceRoot: recipe.sourceRoot, include: isRanked }, runner);
      }
      await rm(folder, { recursive: true, force: true });
      await rename(partial, folder);
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
  }
  return {
    path: join(folder, executable),
    assertions: plan.assertions,
    ...(plan.instrumented && { instrumentation: { kind: 'blocks', mapFile: join(folder, mapFile) } }),
  };
}

const graceMilliseconds = 60 * 60_000;
const mostRetired = 4;

/** Removes links that no manifest names any more. The latest stay for a while, as a run may still be using them. */
export async function removeOldLinks(inUse: readonly (Toolchain['tools'] | undefined)[], directory: string) {
  const used = new Set(inUse.flatMap((tools) => Object.values(tools ?? {}).map((tool) => dirname(tool!.path))));
  const folders = readdirSync(join(directory, 'bin')).map((name) => join(directory, 'bin', name));
  for (const folder of folders.filter((folder) => used.has(folder))) await utimes(folder, new Date(), new Date());
  const retired = folders
    .filter((folder) => !used.has(folder))
    .map((folder) => ({ folder, age: Date.now() - statSync(folder).mtimeMs }))
    .sort((a, b) => a.age - b.age);
  for (const [index, { folder, age }] of retired.entries()) {
    if (index >= mostRetired || age > graceMilliseconds) await rm(folder, { recursive: true, force: true });
  }
}
