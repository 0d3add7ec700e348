// Caches compiled objects by their commands and inputs.
import { difference, partition, union } from 'lodash-es';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { readJson, sha256, writeJson } from '../../base/storage/cache';
import { sizeOf } from '../../base/storage/files';
import type { Hashes } from './digests';

/** One output of a compiler or generator. */
export interface Unit {
  /** A relative path that names the output in the store, such as `coverage/llvm/lib/IR/Value.cpp`. */
  name: string;
  extension: string;
  /** Everything but the input files that decides the output. */
  identity: readonly string[];
  /** Writes the output, and a Make rule with its inputs unless `identity` covers those. */
  make(output: string, depfile: string): Promise<void>;
}

interface Version {
  key: string;
  inputs: string[];
  /** In bytes, to tell a file that was cut off. */
  size: number;
  /** The branches, and the baselines of branches, that last used it. */
  holders?: string[];
}

/** Of each output: enough for a few branches, each with its baseline. */
const mostHeld = 8;

/** Keeps outputs under a hash of their command and inputs, so that a kill loses nothing and an undo costs nothing. */
export class ObjectStore {
  private readonly used = new Map<string, { unit: Unit; key: string }>();

  constructor(
    private readonly directory: string,
    private readonly digests: Hashes,
    /** Relative inputs start from here. */
    private readonly cwd: string,
  ) {}

  /** The output, if it is up to date. */
  find(unit: Unit): string | undefined {
    const current = this.versions(unit).find(({ key, inputs }) => key === this.keyOf(unit, inputs));
    if (!current) return undefined;
    const path = this.pathOf(unit, current.key);
    if (sizeOf(path) !== current.size) return undefined;
    this.used.set(this.recordOf(unit), { unit, key: current.key });
    return path;
  }

  async get(unit: Unit): Promise<string> {
    return this.find(unit) ?? (await this.make(unit));
  }

  async make(unit: Unit): Promise<string> {
    // Fixed names, so that the next build overwrites what a killed one left.
    const partial = join(this.directory, `${unit.name}.partial${unit.extension}`);
    const depfile = `${partial}.d`;
    await mkdir(dirname(partial), { recursive: true });
    try {
      await unit.make(partial, depfile);
      const inputs = await this.readInputs(depfile);
      const edited = inputs.find((input) => this.digests.changedSince(input));
      if (edited) throw errorOf('edited-during-build', { path: edited });
      const key = this.keyOf(unit, inputs);
      await rename(partial, this.pathOf(unit, key));
      await this.record(unit, { key, inputs, size: statSync(this.pathOf(unit, key)).size });
      return this.pathOf(unit, key);
    } finally {
      await Promise.all([partial, depfile].map((path) => rm(path, { force: true })));
    }
  }

  /** Keeps what this build has used for as long as these holders use nothing else in its place. */
  async hold(holders: readonly string[]): Promise<void> {
    for (const { unit, key } of this.used.values()) {
      const versions = this.versions(unit);
      const [[used], others] = partition(versions, (version) => version.key === key);
      if (!used || holders.every((holder) => used.holders?.includes(holder))) continue;
      const released = others.map((version) => ({ ...version, holders: difference(version.holders, holders) }));
      await this.keep(unit, [...released, { ...used, holders: union(used.holders, holders) }]);
    }
  }

  private async readInputs(depfile: string): Promise<string[]> {
    if (!existsSync(depfile)) return [];
    const inputs = parseDepfile(await readFile(depfile, 'utf8')).map((input) => resolve(this.cwd, input));
    // A precompiled header stands for its own inputs, which are listed too.
    return [...new Set(inputs)].filter((input) => !input.endsWith('.pch'));
  }

  private record(unit: Unit, version: Version): Promise<void> {
    this.used.set(this.recordOf(unit), { unit, key: version.key });
    return this.keep(unit, [...this.versions(unit).filter(({ key }) => key !== version.key), version]);
  }

  /** Keeps the latest two, for an undo, and the latest of those that are held. */
  private async keep(unit: Unit, versions: Version[]): Promise<void> {
    const held = versions.filter(({ holders }) => holders?.length).slice(-mostHeld);
    const [kept, dropped] = partition(versions, (version) => [...held, ...versions.slice(-2)].includes(version));
    await writeJson(this.recordOf(unit), kept);
    for (const { key } of dropped) await rm(this.pathOf(unit, key), { force: true });
  }

  private versions(unit: Unit): Version[] {
    return readJson<Version[]>(this.recordOf(unit)) ?? [];
  }

  private keyOf(unit: Unit, inputs: string[]): string {
    return sha256([...unit.identity, ...inputs.map((input) => this.digests.of(input))].join('\0')).slice(0, 16);
  }

  private recordOf(unit: Unit): string {
    return join(this.directory, `${unit.name}${unit.extension}.json`);
  }

  private pathOf(unit: Unit, key: string): string {
    return join(this.directory, `${unit.name}.${key}${unit.extension}`);
  }
}

/** The prerequisites in a Make rule written by `-MD`: `out.o: a.cpp with\ space.h \` and so on. */
export function parseDepfile(text: string): string[] {
  const words = text.replace(/\\\r?\n/g, ' ').match(/(?:\\[ #]|[^ \r\n])+/g) ?? [];
  return words
    .slice(words.findIndex((word) => word.endsWith(':')) + 1)
    .map((word) => word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$'));
}
