// Asks Ninja what it would rebuild.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { succeeded, type Runner } from '../../../../base/process/runner';
import { withScratch } from '../../../../base/storage/scratch';
import { ninjaOf } from './graph';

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
