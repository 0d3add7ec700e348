// Reads and writes the manifests of prepared toolchains, and migrates those of earlier versions.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { diagnostic, type Diagnostic } from '../base/diagnostics';
import { cacheDirectory, readJson, writeJson } from '../base/storage/cache';
import type { Manifest } from './builder';

const formatVersion = 1;

const toolchainsDirectory = () => join(cacheDirectory(), 'toolchains');
const defaultFile = (family: Manifest['family']) => join(toolchainsDirectory(), `default-${family}.json`);
const manifestFile = (id: string) => join(toolchainDirectory(id), 'manifest.json');

export const toolchainDirectory = (id: string) => join(toolchainsDirectory(), id);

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
  return manifest?.id === id && manifest.tools && manifest.details ? migrated(manifest) : undefined;
}

/** The one place that knows what earlier versions stored: notes as sentences, and a baseline without its id. */
function migrated(manifest: Manifest): Manifest {
  const { notes, lost, baselineTools, buildId, baselineBuildId = baselineTools && buildId } = manifest;
  const typed = (text: Diagnostic | string) => (typeof text === 'string' ? diagnostic('stored-note', { text }) : text);
  return { ...manifest, notes: notes.map(typed), lost: lost?.map(typed), baselineBuildId };
}

/** The toolchains that were finished, but whose manifests can no longer be read. */
export function unreadableToolchains(): { id: string; family: Manifest['family']; problem: Diagnostic }[] {
  return storedIds()
    .filter((id) => existsSync(manifestFile(id)) && !readManifest(id))
    .map((id) => ({
      id,
      family: id.startsWith('gcc-') || readDefault('gcc') === id ? 'gcc' : 'llvm',
      problem: diagnostic('manifest-damaged', { id, path: manifestFile(id) }),
    }));
}

export const readManifests = () => storedIds().flatMap((id) => readManifest(id) ?? []);

export const writeManifest = (manifest: Manifest) => writeJson(manifestFile(manifest.id), { formatVersion, manifest });

export const readDefault = (family: Manifest['family']) => readJson<string>(defaultFile(family));

export const writeDefault = (family: Manifest['family'], id: string) => writeJson(defaultFile(family), id);
