// Builds the tools that the existing build lacks, such as llvm-reduce, into the cache.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../base/storage/cache';
import { newestFirst, pathsIn, removeTree } from '../../../base/storage/files';
import { stampOf } from '../../../toolchain/build/digests';
import { makeFolder } from '../../../toolchain/build/files';
import type { Unit } from '../../../toolchain/build/object-store';
import type { Helpers } from '../../../toolchain/builder';
import { makeAll, runClang } from './compile';
import { withoutTheirDebugInformation } from './link';
import type { Helper, RecipeContext } from './recipe';

export async function buildHelpers(
  { names, mostFiles = Infinity }: { names: readonly string[]; mostFiles?: number },
  context: RecipeContext,
): Promise<Helpers> {
  const found: Helpers = { tools: {}, lacking: {} };
  for (const name of names) {
    const helper = await context.recipe.helper?.(name);
    if (!helper) continue;
    if ('existing' in helper) found.tools[name] = helper.existing;
    else if ('compiles' in helper && helper.compiles.size <= mostFiles) {
      found.tools[name] = { path: await buildHelper(name, helper, context), assertions: false };
    } else found.lacking[name] = helper.command;
  }
  return found;
}

async function buildHelper(
  name: string,
  { compiles, inputs }: Extract<Helper, { inputs: string[] }>,
  context: RecipeContext,
) {
  const { recipe, store, directory, host } = context;
  const builds = [...compiles].map(([source, own]) => {
    const flags = [
      ...own,
      '-O0',
      '-w',
      ...(source.endsWith('.c') ? ['-xc'] : []),
      '-c',
      join(recipe.sourceRoot, source),
    ];
    const unit: Unit = {
      // A source that CMake generates lies outside the checkout.
      name: `helpers/${source.replaceAll('../', '')}`,
      extension: '.o',
      identity: [recipe.clang.identity, ...flags],
      make: (output, depfile) =>
        runClang(source, [...flags, '-MMD', '-MF', depfile, '-o', output], context, recipe.launcher),
    };
    return { what: source, unit, store };
  });
  const objects = await makeAll(builds, `Building ${name}`, context);
  const args = [
    ...[
      `--ld-path=${recipe.clang.linker}`,
      '-no-pie',
      '-Wl,--gc-sections',
      await withoutTheirDebugInformation(context),
    ],
    ...['-Wl,--start-lib', ...objects, '-Wl,--end-lib', ...inputs],
  ];
  const stamps = inputs.filter((input) => input.startsWith('/')).map(stampOf);
  const parent = join(directory, 'helpers', name);
  const folder = join(parent, sha256([...args, ...stamps].join('\0')).slice(0, 16));
  if (!existsSync(join(folder, name))) {
    host.progress({ stage: `Linking ${name}` });
    // The one before it stays, as a run may still be using it.
    for (const old of newestFirst(pathsIn(parent)).slice(1)) await removeTree(old);
    await makeFolder(folder, (partial) => runClang(name, [...args, '-o', join(partial, name)], context));
  }
  return join(folder, name);
}
