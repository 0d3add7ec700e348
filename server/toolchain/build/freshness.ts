// Tells whether instrumented tools are up to date.
import { mapValues } from 'lodash-es';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, sha256, writeJson } from '../../base/storage/cache';
import type { Manifest } from '../builder';
import {
  answersSource,
  gccOriginsSource,
  machineMarksSource,
  originsSource,
  runtimeCompileFlags,
  runtimeSource,
  tracingHeader,
  transformsSource,
  verifiersSource,
} from '../coverage/flags';
import { blockMapVersion } from '../coverage/map-file';

/** What instrumented tools were built from. */
export interface Freshness {
  /** Of the watched files when the build began. */
  stamp: string;
  probeVersion: string;
}

/** Changes when tools that an older Faultline linked cannot be measured by this one. */
export function probeVersion(): string {
  const tracers = [originsSource, verifiersSource, answersSource, transformsSource, tracingHeader];
  const sources = [runtimeSource, machineMarksSource, gccOriginsSource, ...tracers].map((path) =>
    readFileSync(path, 'utf8'),
  );
  return sha256([...sources, blockMapVersion, ...runtimeCompileFlags].join('\0')).slice(0, 16);
}

/** The executables, and their block maps. */
export function filesOf(tools: Manifest['tools']): string[] {
  return Object.values(tools).flatMap((tool) => [
    tool!.path,
    ...(tool!.instrumentation?.kind === 'blocks' ? [tool!.instrumentation.mapFile] : []),
  ]);
}

/** Whether another version of Faultline instrumented the tools. They still run, but cannot be measured. */
export function hasOtherProbes({ details }: Pick<Manifest, 'details'>): boolean {
  const built = (details as Partial<Freshness>).probeVersion;
  return built !== undefined && built !== probeVersion();
}

export function isStale(manifest: Pick<Manifest<Freshness>, 'details' | 'tools'>, directory: string): boolean {
  const { details, tools } = manifest;
  return hasOtherProbes(manifest) || !filesOf(tools).every(existsSync) || hasChanged(details.stamp, directory);
}

export function unmeasured(tools: Manifest['tools']): Manifest['tools'] {
  return mapValues(tools, (tool) => ({ ...tool!, instrumentation: undefined }));
}

export function carriedBaseline(manifest: Pick<Manifest<Freshness>, 'details' | 'baselineTools'>) {
  const { baselineTools } = manifest;
  return baselineTools && hasOtherProbes(manifest) ? unmeasured(baselineTools) : baselineTools;
}

const listFile = (directory: string) => join(directory, 'watched.json');

function stampAll(paths: readonly string[]): string {
  const stamps = new Float64Array(paths.length * 2);
  paths.forEach((path, index) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats) stamps.set([stats.ctimeMs, stats.size], index * 2);
  });
  return sha256(new Uint8Array(stamps.buffer));
}

/** Notes the state of files and folders before a build reads them. `save` it once the build has succeeded. */
export function startWatch(paths: readonly string[], directory: string): { stamp: string; save(): Promise<void> } {
  return { stamp: stampAll(paths), save: () => writeJson(listFile(directory), paths) };
}

export function hasChanged(stamp: string, directory: string): boolean {
  const paths = readJson<string[]>(listFile(directory));
  return !paths || stampAll(paths) !== stamp;
}
