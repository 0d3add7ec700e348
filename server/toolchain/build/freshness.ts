// Tells whether instrumented tools are up to date.
import { existsSync, readFileSync } from 'node:fs';
import { mapValues } from 'lodash-es';
import { sha256 } from '../../base/storage/cache';
import type { Manifest } from '../builder';
import { gccOriginsSource, originsSource, runtimeCompileFlags, runtimeSource } from '../coverage/flags';
import { blockMapVersion } from '../coverage/map-file';
import { hasChanged } from './watch';

/** What instrumented tools were built from. */
export interface Freshness {
  /** Of the watched files when the build began. */
  stamp: string;
  probeVersion: string;
}

/** Changes when tools that an older Faultline linked cannot be measured by this one. */
export function probeVersion(): string {
  const sources = [runtimeSource, originsSource, gccOriginsSource].map((path) => readFileSync(path, 'utf8'));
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
