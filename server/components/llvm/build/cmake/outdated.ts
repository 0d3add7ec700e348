// Finds the sources that are newer than a build.
import { join } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import type { Runner } from '../../../../base/process/runner';
import { modifiedAt } from '../../../../base/storage/files';
import { includersOf } from '../../../../toolchain/build/includers';
import { feedsGenerator } from '../sources';
import type { Checkout } from './checkout';
import { pendingWork } from './dry-run';
import type { ToolParts } from './graph';

/** The sources that ninja would recompile. Like ninja, it goes by modification times. */
export function sourcesAheadOfBuild(files: readonly string[], objects: ToolParts['objects'], { sourceRoot }: Checkout) {
  const builtAt = new Map([...objects].map(([source, { path }]) => [source, modifiedAt(path)]));
  const oldest = Math.min(...builtAt.values());
  const includers = includersOf(sourceRoot, files);
  const outdated = new Set<string>();
  for (const file of files.filter((path) => !feedsGenerator(path))) {
    const editedAt = modifiedAt(join(sourceRoot, file));
    if (editedAt <= oldest) continue;
    for (const source of includers(file)) if (editedAt > (builtAt.get(source) ?? Infinity)) outdated.add(source);
  }
  return [...outdated];
}

/** Only their own build can run TableGen and CMake, or drop a file. */
export async function refuseUnbuildable(
  files: readonly string[],
  objects: ToolParts['objects'],
  tools: string[],
  { sourceRoot, build }: Checkout,
  runner: Runner,
): Promise<void> {
  const refuse = (changed: string[]) => errorOf('change-needs-ninja', { files: changed, build, tools });
  const removed = [...objects.keys()].filter((source) => !modifiedAt(join(sourceRoot, source)));
  if (removed.length) throw refuse(removed);

  const linkedAt = Math.min(...tools.map((tool) => modifiedAt(join(build, 'bin', tool))));
  const newer = files.filter((file) => feedsGenerator(file) && modifiedAt(join(sourceRoot, file)) > linkedAt);
  if (!newer.length) return;
  // A tool is not linked again for a change that has no effect on it, so only a dry run can tell.
  const work = await pendingWork(build, tools, runner);
  if (!work) return;
  // Ninja names only the newest input of each step.
  const named = newer.filter((file) => work.reasons.includes(join(sourceRoot, file)));
  const generates = /Building \S+\.(inc|h|def)|Re-running CMake/.test(work.steps);
  if (named.length || generates) throw refuse(named.length ? named : newer);
}
