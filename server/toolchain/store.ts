import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, writeAtomically } from '../base/storage/cache';
import type { Manifest } from './builder';

const formatVersion = 1;

const toolchainsDirectory = () => join(cacheDirectory(), 'toolchains');
const defaultFile = (family: Manifest['family']) => join(toolchainsDirectory(), `default-${family}.json`);
const manifestFile = (id: string) => join(toolchainDirectory(id), 'manifest.json');

export const toolchainDirectory = (id: string) => join(toolchainsDirectory(), id);

/** Undefined for a file that is absent or damaged: either way, its content has to be made again. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    return undefined;
  }
}

export const writeJson = (path: string, value: unknown) => writeAtomically(path, JSON.stringify(value));

/** The folders in the cache, with those whose first `prepare` did not finish. */
export function storedIds(): string[] {
  if (!existsSync(toolchainsDirectory())) return [];
  return readdirSync(toolchainsDirectory(), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^\.|\.lock$/.test(entry.name))
    .map((entry) => entry.name)
    .sort();
}

export function readManifest(id: string): Manifest | undefined {
  const stored = readJson<{ formatVersion?: number; manifest?: Manifest }>(manifestFile(id));
  const manifest = stored?.formatVersion === formatVersion ? stored.manifest : undefined;
  return manifest?.id === id && manifest.tools && manifest.details ? manifest : undefined;
}

/** A toolchain that was finished, but whose manifest can no longer be read. */
export interface Unreadable {
  id: string;
  family: Manifest['family'];
  problem: string;
}

export function unreadableToolchains(): Unreadable[] {
  return storedIds()
    .filter((id) => existsSync(manifestFile(id)) && !readManifest(id))
    .map((id) => ({
      id,
      family: id.startsWith('gcc-') || readDefault('gcc') === id ? 'gcc' : 'llvm',
      problem:
        `The toolchain ${id} is damaged: ${manifestFile(id)} cannot be read. Run its "faultline prepare" command ` +
        `again, which keeps what was compiled, or "faultline toolchains remove ${id}".`,
    }));
}

export const readManifests = () => storedIds().flatMap((id) => readManifest(id) ?? []);

export const writeManifest = (manifest: Manifest) => writeJson(manifestFile(manifest.id), { formatVersion, manifest });

export const readDefault = (family: Manifest['family']) => readJson<string>(defaultFile(family));

export const writeDefault = (family: Manifest['family'], id: string) => writeJson(defaultFile(family), id);
