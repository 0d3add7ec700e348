import { existsSync, readFileSync } from 'node:fs';
import { runtimeCompileFlags, runtimeSource } from '../../coverage/flags';
import { blockMapVersion } from '../../coverage/map-file';
import { sha256 } from '../../storage/cache';
import type { Manifest } from '../builder';
import { hasChanged } from './watch';

/** What instrumented tools were built from. */
export interface Freshness {
  /** Of the watched files when the build began. */
  stamp: string;
  probeVersion: string;
}

/** Changes when tools that an older Faultline linked cannot be measured by this one. */
export function probeVersion(): string {
  return sha256([readFileSync(runtimeSource, 'utf8'), blockMapVersion, ...runtimeCompileFlags].join('\0')).slice(0, 16);
}

export function isStale(
  { details, tools }: Pick<Manifest<Freshness>, 'details' | 'tools'>,
  directory: string,
): boolean {
  const files = Object.values(tools).flatMap((tool) => [
    tool!.path,
    ...(tool!.instrumentation?.kind === 'blocks' ? [tool!.instrumentation.mapFile] : []),
  ]);
  return details.probeVersion !== probeVersion() || !files.every(existsSync) || hasChanged(details.stamp, directory);
}

/** A baseline from an older Faultline still runs, but is not measured. */
export function carriedBaseline({ details, baselineTools }: Pick<Manifest<Freshness>, 'details' | 'baselineTools'>) {
  if (!baselineTools || details.probeVersion === probeVersion()) return baselineTools;
  const plain = Object.entries(baselineTools).map(([name, tool]) => [name, { ...tool!, instrumentation: undefined }]);
  return Object.fromEntries(plain) as Manifest['tools'];
}
