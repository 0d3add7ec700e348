// Lists, chooses and removes toolchains.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { wordsOf } from '../../base/diagnostics';
import { errorOf, FaultlineError } from '../../base/diagnostics/errors';
import { Runner } from '../../base/process/runner';
import type { ToolchainInfo } from '../../base/protocol/operations';
import { families } from '../../components';
import { baselineText } from '../../toolchain/build/snapshot';
import type { Manifest } from '../../toolchain/builder';
import { problemOfMove } from '../../toolchain/damage';
import { withLock } from '../../toolchain/lock';
import {
  readDefault,
  readManifests,
  storedIds,
  toolchainDirectory,
  unreadableToolchains,
  writeDefault,
} from '../../toolchain/store';
import type { Toolchain } from '../../toolchain/types';

type Family = ToolchainInfo['family'];
type Entry = Manifest | Toolchain;

const uncancellable = () => new Runner(new AbortController().signal);

export const isPrepared = (entry: Entry): entry is Manifest => 'kind' in entry;

export function infoOf(
  { id, family, libraries, sourceRoot, version, commit, lost }: Entry & Pick<Manifest, 'lost'>,
  isDefault: boolean,
): ToolchainInfo {
  return {
    id,
    family,
    default: isDefault,
    libraries,
    sourceRoot,
    version,
    commit,
    lost: lost?.map((it) => wordsOf(it)),
  };
}

export async function allEntries(runner: Runner): Promise<Entry[]> {
  const stock = await Promise.all(Object.values(families).map((family) => family.stock(runner)));
  return [...readManifests(), ...stock.flat()];
}

/** The chosen toolchain, or else a prepared one, or else the compiler on PATH. */
export async function defaultEntry(family: Family, runner: Runner): Promise<Entry | undefined> {
  const chosen = readDefault(family);
  const prepared = readManifests().filter((manifest) => manifest.family === family);
  const damaged = unreadableToolchains().filter((toolchain) => toolchain.family === family);
  // Another compiler in its place would give other answers, without a word.
  const lost = damaged.find(({ id }) => id === chosen || (!prepared.length && !chosen?.startsWith('stock-')));
  if (lost) throw new FaultlineError(lost.problem, 'prepare');
  // Looking for stock compilers reads every folder on PATH, so it waits until one may be needed.
  const needsStock = !prepared.length || chosen?.startsWith('stock-');
  const entries = [...prepared, ...(needsStock ? await families[family].stock(runner) : [])];
  return entries.find(({ id }) => id === chosen) ?? entries[0];
}

export async function findEntry(id: string, runner: Runner): Promise<Entry> {
  const prepared = readManifests().find((manifest) => manifest.id === id);
  if (prepared) return prepared;
  const damaged = unreadableToolchains().find((toolchain) => toolchain.id === id);
  if (damaged) throw new FaultlineError(damaged.problem, 'prepare');
  const entries = await allEntries(runner);
  const found = entries.find((entry) => entry.id === id);
  if (found) return found;
  throw errorOf('no-such-toolchain', {
    id,
    isUnfinished: storedIds().includes(id),
    others: entries.map((entry) => entry.id),
  }).offering('prepare');
}

/** The toolchains of a later release than this one, prepared ones first. None is rebuilt. */
export async function newerToolchains({ family, version }: Toolchain, runner: Runner): Promise<Toolchain[]> {
  return [...readManifests(), ...(await families[family].stock(runner))]
    .filter((entry) => entry.family === family && parseInt(entry.version) > parseInt(version))
    .map((entry) => ({ ...infoOf(entry, false), tools: entry.tools, notes: [] }));
}

const listDamaged = () =>
  unreadableToolchains().map((toolchain) => ({
    ...toolchain,
    problem: wordsOf(toolchain.problem),
    version: 'unknown',
    libraries: [],
  }));

/** Quicker than the full list: no stock compilers and no sizes. */
export function listPrepared(): ToolchainInfo[] {
  const all = [...listDamaged(), ...readManifests().map((manifest) => infoOf(manifest, false))];
  return all.map((info) => ({ ...info, default: readDefault(info.family) === info.id }));
}

export async function listToolchains(): Promise<ToolchainInfo[]> {
  const runner = uncancellable();
  const entries = await allEntries(runner);
  const defaultId = (family: Family) =>
    defaultEntry(family, runner).then(
      (entry) => entry?.id,
      () => readDefault(family),
    );
  const defaults = await Promise.all((Object.keys(families) as Family[]).map(defaultId));
  const listed = entries.map((entry) => {
    const problem = isPrepared(entry) ? problemOfMove(entry, toolchainDirectory(entry.id)) : undefined;
    return { ...infoOf(entry, false), problem: problem && wordsOf(problem) };
  });
  const stored = storedIds();
  return Promise.all(
    [...listDamaged(), ...listed].map(async (info) => ({
      ...info,
      default: defaults.includes(info.id),
      ...(stored.includes(info.id) && { sizeBytes: await sizeOf(toolchainDirectory(info.id), runner) }),
    })),
  );
}

/** What set-ups that were cancelled or failed have left. */
export async function listUnfinished(): Promise<{ id: string; sizeBytes: number }[]> {
  const ids = storedIds().filter((id) => !existsSync(join(toolchainDirectory(id), 'manifest.json')));
  return Promise.all(ids.map(async (id) => ({ id, sizeBytes: await sizeOf(toolchainDirectory(id), uncancellable()) })));
}

/** The source file with this hash, from any toolchain that was prepared with it. */
export function measuredText(hash: string): string | undefined {
  return storedIds().reduce<string | undefined>(
    (text, id) => text ?? baselineText(toolchainDirectory(id), hash),
    undefined,
  );
}

/** With a source tree there are 70,000 files, which `du` reads far faster than we could. */
async function sizeOf(directory: string, runner: Runner): Promise<number> {
  // It fails when a build removes a file meanwhile, but still prints the total.
  const { stdout } = await runner.run({ file: 'du', args: ['-sk', directory] });
  return (parseInt(stdout.toString()) || 0) * 1024;
}

export async function chooseToolchain(id: string): Promise<void> {
  const { family } = await findEntry(id, uncancellable());
  await writeDefault(family, id);
}

/** Removes our folder only, never a checkout or build that it was prepared from. */
export async function removeToolchain(id: string): Promise<void> {
  if (!storedIds().includes(id)) {
    await findEntry(id, uncancellable());
    throw errorOf('cannot-remove-stock', { toolchain: id });
  }
  const directory = toolchainDirectory(id);
  await withLock(directory, undefined, async () => {
    // Moved aside first, so that a kill cannot leave a toolchain with parts missing.
    const trash = join(directory, '../.removed');
    await mkdir(trash, { recursive: true });
    await rename(directory, join(trash, randomUUID()));
    await rm(trash, { recursive: true, force: true, maxRetries: 3 });
  });
}
