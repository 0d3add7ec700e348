import { join } from 'node:path';
import { beforeAll, expect } from 'vitest';
import { cacheDirectory } from '../../server/base/storage/cache';
import { faultline } from './cli';

/** Prepares these libraries in a cache of its own, so that the other tests keep their toolchain. Returns the variables that choose it. */
export function useOwnToolchain(name: string, libraries: string) {
  const env = { FAULTLINE_CACHE: join(cacheDirectory(), name) };
  beforeAll(async () => {
    const source = join(cacheDirectory(), 'toolchains/debian-llvm-19/source');
    const from = ['--source', source, '--install', '/usr/lib/llvm-19'];
    const prepared = await faultline(['prepare', ...from, '--libraries', libraries, '--quiet'], { env });
    expect(prepared).toMatchObject({ exitCode: 0 });
  }, 30 * 60_000);
  return env;
}
