// Bisects over a project's objects.
import type { Compiler } from '../../analysis/component';
import { minimalSubset, showingTrials } from '../../analysis/search/minimal-subset';
import { withBuildError } from '../../analysis/stages/build-errors';
import { errorOf } from '../../base/diagnostics/errors';
import { succeeded } from '../../base/process/runner';
import type { Toolchain } from '../../toolchain/types';
import type { Objects } from './mixed-build';
import { MixedBuild } from './mixed-build';
import { sanitizeProject } from './sanitize';
import type { Unit } from './units';

export interface Setting {
  toolchain: Toolchain;
  compiler: Compiler;
}

export interface GuiltyObjects {
  /** The check fails with just these optimised. */
  units: Unit[];
  /** Every unit unoptimised, with which the check passes. */
  reference: Objects;
}

export const withGiven = (build: MixedBuild, reference: Objects, units: readonly Unit[]): Objects =>
  new Map([...reference, ...units.map((unit) => [unit, build.given(unit)] as const)]);

export async function guiltyObjects(build: MixedBuild, setting: Setting): Promise<GuiltyObjects> {
  const { session } = build.workspace;
  const { host, runner, judging } = session;
  const reference = new Map<Unit, string>();
  await runner.map(build.units, async (unit) => {
    host.progress({
      stage: 'Building the reference',
      detail: unit.name,
      fraction: reference.size / build.units.length,
    });
    const flags = judging.reference ? [...unit.flags, ...judging.reference] : setting.compiler.unoptimised(unit.flags);
    const { path, said } = await withBuildError(() => build.compiled(unit, flags), session);
    if (!path) throw errorOf('project-reference-does-not-build', { name: unit.name, said });
    reference.set(unit, path);
  });
  const fails = async (units: readonly Unit[]) => {
    const { path: failed, said } = await withBuildError(() => build.fails(withGiven(build, reference, units)), session);
    if (failed === undefined) throw errorOf('project-does-not-link', { said });
    return failed;
  };

  host.progress({ stage: 'Running the check on the reference' });
  if (await fails([])) {
    const again = (await build.check(reference))!;
    if (succeeded(again)) throw errorOf('check-is-flaky');
    await sanitizeProject(build, reference, build.units, setting);
    throw errorOf('reference-fails-check', { said: build.workspace.said(again) });
  }
  const onTrial = showingTrials('Finding the object file', host);
  const units = await minimalSubset(build.units, fails, { onTrial });
  if (!units) throw errorOf('check-is-flaky');
  await requireRepeatable(build, { units, reference }, 2);
  return { units, reference };
}

/** Chance can lead a bisection anywhere, but seldom to the same two answers again and again. */
export async function requireRepeatable(build: MixedBuild, { units, reference }: GuiltyObjects, times: number) {
  for (const chosen of [[], units])
    for (let time = 0; time < times; time++)
      if ((await build.fails(withGiven(build, reference, chosen), true)) !== (chosen === units))
        throw errorOf('check-is-flaky');
}
