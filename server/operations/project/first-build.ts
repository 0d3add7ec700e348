// Builds the project as it is given, or takes up the build of a run that was stopped.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { errorOf, FaultlineError } from '../../base/diagnostics/errors';
import { describeEnd, succeeded } from '../../base/process/runner';
import { liesIn } from '../../base/process/sandbox/paths';
import { readJson, sha256, writeJson } from '../../base/storage/cache';
import { pathsIn, removeTree } from '../../base/storage/files';
import { membersOf } from './archives';
import type { Journal } from './mixed-build';
import { keptObject, MixedBuild } from './mixed-build';
import { invocationsIn } from './recorder';
import type { Link, Unit } from './units';
import { planOf, unitsOf } from './units';
import { Workspace } from './workspace';

/** Unoptimised code may take this many times as long. */
const unoptimisedSlowdown = 10;

interface Saved extends Journal {
  units: Unit[];
  links: Link[];
  /** How the check failed. */
  failure: string;
}

export interface Built {
  build: MixedBuild;
  failure: string;
}

/** The build failed, and the compiler may have crashed on one of these. */
export interface Crashed {
  crashed: Unit[];
  error: FaultlineError;
}

/** `state` is a file out of the project's reach. */
export async function firstBuild(
  workspace: Workspace,
  copy: () => Promise<void>,
  state: string,
): Promise<Built | Crashed> {
  const saved = readJson<Saved>(state) ?? (await buildAndCheck(workspace, copy));
  if ('crashed' in saved) return saved;
  const save = () => writeJson(state, saved);
  await save();
  return { build: new MixedBuild(workspace, saved.units, saved.links, saved, save), failure: saved.failure };
}

async function buildAndCheck(workspace: Workspace, copy: () => Promise<void>): Promise<Saved | Crashed> {
  const { tree, log, session } = workspace;
  const { host, options } = session;
  host.progress({ stage: 'Copying the project' });
  await Promise.all([tree, ...pathsIn(log), join(workspace.folder, 'objects')].map(removeTree));
  await copy();
  host.progress({ stage: 'Building the project' });
  const built = await workspace.command('build');
  if (!succeeded(built)) {
    const failed = invocationsIn(log)
      .filter(({ status }) => status !== 0)
      .flatMap((it) => unitsOf(it, tree));
    const crashed = /PLEASE submit a bug report|internal compiler error|frontend command failed/.test(
      built.stderr + built.stdout.toString(),
    );
    const error = errorOf('project-does-not-build', {
      ending: describeEnd(built),
      said: workspace.said(built),
      denied: built.denied ?? [],
    });
    return { crashed: crashed ? failed.filter(({ source }) => existsSync(source)).slice(-4) : [], error };
  }
  if (planOf(invocationsIn(log), tree).units.length === 0)
    throw errorOf('nothing-recorded', { ranCompiler: pathsIn(log).length > 0, said: workspace.said(built) });

  host.progress({ stage: 'Running the check' });
  const checked = await workspace.command('check', { seconds: options.timeoutSeconds ?? 600 });
  if (succeeded(checked)) throw errorOf('project-passes');
  if (checked.exitCode === 126 || checked.exitCode === 127)
    throw errorOf('check-does-not-start', { said: workspace.said(checked) });
  // A check may build its own programs first.
  const { units, links } = planOf(invocationsIn(log), tree);
  const outside = [...units.map(({ object }) => object), ...links.map(({ output }) => output)].find(
    (path) => !liesIn([workspace.folder], path),
  );
  if (outside) throw errorOf('project-builds-outside', { path: outside });
  await mkdir(join(workspace.folder, 'objects'));
  await session.runner.map(units, async (unit) => {
    if (unit.isLinkedAtOnce) await workspace.driver(unit, [...unit.flags, '-w', '-c', unit.source, '-o', unit.object]);
    if (unit.removed) await workspace.run('install', ['-D', '--preserve-timestamps', unit.removed, unit.object]);
    await copyFile(unit.object, keptObject(workspace, unit, 'given'));
  });
  const checkSeconds =
    options.timeoutSeconds ??
    (checked.stopped ? 600 : Math.max(60, (unoptimisedSlowdown * checked.milliseconds) / 1000));
  const failure = `The check ${describeEnd(checked)}.\n${workspace.said(checked)}`;
  return { units, links, failure, archives: archivesIn(tree, units), checkSeconds, failures: {} };
}

/** Members are known by their content, as their names need not be unique. */
function archivesIn(tree: string, units: readonly Unit[]): Journal['archives'] {
  const owners = new Map(units.map(({ object }) => [sha256(readFileSync(object)), object]));
  const paths = readdirSync(tree, { recursive: true, withFileTypes: true }).filter(
    (it) => it.isFile() && it.name.endsWith('.a'),
  );
  const entries = paths.map(({ parentPath, name }) => {
    const path = join(parentPath, name);
    return [
      path,
      membersOf(readFileSync(path))?.map(({ content }) => owners.get(sha256(content)) ?? null) ?? [],
    ] as const;
  });
  return Object.fromEntries(entries.filter(([, members]) => members.length === 0 || members.some(Boolean)));
}
