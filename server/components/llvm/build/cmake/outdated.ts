// Finds the sources that are newer than a build, and asks Ninja about changes that only it can build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { succeeded, type Runner } from '../../../../base/process/runner';
import { modifiedAt } from '../../../../base/storage/files';
import { withScratch } from '../../../../base/storage/scratch';
import { includersOf } from '../../../../toolchain/build/includers';
import { feedsGenerator } from '../sources';
import type { Checkout } from './checkout';
import { ninjaOf, type ToolParts } from './graph';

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

  if (named.length || generatesFiles(work.steps)) throw refuse(named.length ? named : newer);
}

export const generatesFiles = (steps: string) => /Building \S+\.(inc|h|def)|Re-running CMake/.test(steps);

const missingDepfile = /depfile '(?:.*\/)?(.*)' is missing/g;

/**
 * What Ninja would do for these targets, or undefined where they are up to date.
 *
 * CMake writes no depfile for a `.td` file that includes no other. Ninja then runs that step every time, and a dry run
 * cannot see that nothing comes of it. So such steps are asked about again, in a copy of the graph without the depfile.
 */
export async function pendingWork(build: string, targets: readonly string[], runner: Runner) {
  const ask = async (...flags: string[]) => {
    const args = [...flags, '-n', '-d', 'explain', ...targets];
    const result = await runner.run({ file: ninjaOf(build), args, cwd: build, isTrusted: true });
    const steps = result.stdout.toString();
    return succeeded(result) && steps.includes('no work to do') ? undefined : { steps, reasons: result.stderr };
  };
  const work = await ask();
  const missing = new Set(Array.from(work?.reasons.matchAll(missingDepfile) ?? [], ([, name]) => name));
  if (missing.size === 0) return work;
  const graph = readFileSync(join(build, 'build.ninja'), 'utf8').replace(
    /^ +depfile = (?:.*\/)?(.*)\n/gm,
    (line, name: string) => (missing.has(name) ? '' : line),
  );
  return withScratch((scratch) => ask('-f', scratch.store(graph, '.ninja')));
}
