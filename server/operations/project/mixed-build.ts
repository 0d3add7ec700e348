// Links a built project again with other objects, and runs its check.
import pLimit from 'p-limit';
import { memoize } from 'lodash-es';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { copyFile, rename, utimes } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { noteBuildError } from '../../analysis/stages/build-errors';
import type { ProcessResult } from '../../base/process/runner';
import { succeeded } from '../../base/process/runner';
import { sha256, writeAtomically } from '../../base/storage/cache';
import { archiveOf, membersOf } from './archives';
import type { Link, Unit } from './units';
import { Workspace } from './workspace';

/** For each unit, the path of the object that stands for it. */
export type Objects = ReadonlyMap<Unit, string>;

/** What a run that is stopped leaves for the next. */
export interface Journal {
  /** For each static library, the object of each member that is a unit's. */
  archives: Record<string, (string | null)[]>;
  checkSeconds: number;
  /** Whether the check failed, by the objects that it ran on. */
  failures: Record<string, boolean>;
}

export class MixedBuild {
  /** Empty at first, as a run that was stopped may have left any object in place. */
  private readonly installed = new Map<Unit, string>();
  private readonly hashOf = memoize((path: string) => sha256(readFileSync(path)));
  private readonly oneAtATime = pLimit(1);
  private linkFlags: readonly string[] = [];

  constructor(
    readonly workspace: Workspace,
    readonly units: readonly Unit[],
    private readonly links: readonly Link[],
    private readonly journal: Journal,
    private readonly save: () => Promise<void>,
  ) {}

  /** Where the build's own object is kept. */
  given(unit: Unit): string {
    return keptObject(this.workspace, unit, 'given');
  }

  /** Undefined where it does not compile. An object that an earlier run made is used again. */
  async compiled(unit: Unit, flags: readonly string[]): Promise<string | undefined> {
    const path = keptObject(this.workspace, unit, JSON.stringify(flags));
    if (existsSync(path)) return path;
    const result = await this.workspace.driver(unit, [...flags, '-w', '-c', unit.source, '-o', `${path}.partial`]);
    if (!succeeded(result)) return noteBuildError(result, this.workspace.session);
    await rename(`${path}.partial`, path);
    return path;
  }

  /** Undefined where they do not link. The answer is remembered, unless it is asked for `again`. */
  async fails(objects: Objects, again = false): Promise<boolean | undefined> {
    const key = sha256(this.units.map((unit) => this.hashOf(objects.get(unit)!)).join());
    if (!again && key in this.journal.failures) return this.journal.failures[key];
    const result = await this.check(objects);
    if (!result) return undefined;
    this.journal.failures[key] ??= !succeeded(result);
    await this.save();
    return !succeeded(result);
  }

  check(
    objects: Objects,
    { linkFlags = [] as readonly string[], env = {}, slowdown = 1 } = {},
  ): Promise<ProcessResult | undefined> {
    return this.oneAtATime(async () => {
      if (!(await this.install(objects, linkFlags))) return undefined;
      const { session } = this.workspace;
      return this.workspace.command('check', {
        env,
        seconds: slowdown * Math.max(session.timeoutSeconds, this.journal.checkSeconds),
      });
    });
  }

  /** Only what holds a changed object is linked again. Files keep their times, so that a check that builds leaves them alone. */
  private async install(objects: Objects, linkFlags: readonly string[]): Promise<boolean> {
    const { workspace, journal } = this;
    const changed = this.units.filter((unit) => this.installed.get(unit) !== objects.get(unit));
    const stale = new Set(changed.map(({ object }) => object));
    const linksAll = this.installed.size === 0 || linkFlags.join() !== this.linkFlags.join();
    this.installed.clear();
    for (const unit of changed) await keepingTime(unit.object, () => copyFile(objects.get(unit)!, unit.object));
    for (const [path, owners] of Object.entries(journal.archives)) {
      if (owners.length > 0 && !owners.some((owner) => owner && stale.has(owner))) continue;
      stale.add(path);
      await keepingTime(path, async () => {
        const members = membersOf(readFileSync(path))?.map((it, at) =>
          owners[at] ? { ...it, content: readFileSync(owners[at]) } : it,
        );
        if (members) await writeAtomically(path, archiveOf(members));
        await workspace.run('ar', ['s', path]);
      });
    }
    for (const link of this.links) {
      const reads = (arg: string) =>
        stale.has(resolve(link.cwd, arg)) || [...stale].some((path) => basename(path) === `lib${arg.slice(2)}.a`);
      if (!linksAll && !link.args.some(reads)) continue;
      const result = await keepingTime(link.output, () => workspace.driver(link, [...link.args, ...linkFlags]));
      if (!succeeded(result)) return !!noteBuildError(result, workspace.session);
      if (link.args.includes('-r')) stale.add(link.output);
    }
    for (const [unit, path] of objects) this.installed.set(unit, path);
    this.linkFlags = linkFlags;
    return true;
  }
}

export const keptObject = ({ folder }: Workspace, { object }: Unit, variant: string) =>
  join(folder, 'objects', `${sha256(`${object}\0${variant}`).slice(0, 20)}.o`);

async function keepingTime<T>(path: string, change: () => Promise<T>): Promise<T> {
  const before = statSync(path, { throwIfNoEntry: false });
  const result = await change();
  if (before && existsSync(path)) await utimes(path, before.atime, before.mtime);
  return result;
}
