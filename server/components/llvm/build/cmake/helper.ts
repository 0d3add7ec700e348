// Finds what a tool such as llvm-reduce lacks in a CMake and Ninja build.
import { partition } from 'lodash-es';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Runner } from '../../../../base/process/runner';
import { modifiedAt } from '../../../../base/storage/files';
import type { Helper } from '../recipe';
import type { Checkout } from './checkout';
import { parseCompileCommand } from './commands';
import { partsOf, type Graph, type ToolParts } from './graph';
import { generatesFiles, pendingWork } from './outdated';

interface Build {
  graph: Graph;
  checkout: Checkout;
  /** The objects of the components' tools, which the user keeps up to date. */
  shared: ToolParts['objects'];
  assertions: boolean;
}

/** The build's own tool serves only if it is as new as its objects, since an older one may not read what opt prints. */
export async function helperOf(
  tool: string,
  { graph, checkout, shared, assertions }: Build,
  runner: Runner,
): Promise<Helper | undefined> {
  const { build, sourceRoot } = checkout;
  const executable = join(build, 'bin', tool);
  if (!graph.has(executable)) return undefined;
  const { objects, external } = partsOf(executable, graph, build, sourceRoot);
  const steps = (await pendingWork(build, [tool], runner))?.steps ?? '';
  const pending = new Set(Array.from(steps.matchAll(/ object (.+)$/gm), ([, path]) => path));
  const [outdated, current] = partition(
    [...objects],
    ([, { path }]) => !existsSync(path) || pending.has(relative(build, path)),
  );
  const linkedAt = modifiedAt(executable);
  const isAsNew = [...objects.values()].every(({ path }) => modifiedAt(path) <= linkedAt);
  if (linkedAt && (!steps || (isAsNew && outdated.every(([source]) => shared.has(source))))) {
    return { existing: { path: executable, assertions } };
  }
  const command = `ninja -C ${build} ${tool}`;
  if (generatesFiles(steps) || outdated.some(([source]) => !existsSync(join(sourceRoot, source)))) return { command };
  return {
    command,
    compiles: new Map(outdated.map(([source, object]) => [source, parseCompileCommand(object.command, build).flags])),
    inputs: ['-Wl,--start-lib', ...current.map(([, { path }]) => path), '-Wl,--end-lib', ...external],
  };
}
