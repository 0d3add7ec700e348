import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';
import type { Host } from '../../server/base/protocol/operations';
import { cacheDirectory } from '../../server/base/storage/cache';
import type { Toolchain } from '../../server/toolchain/types';
import { projectRoot, temporaryFolder } from './cli';

const sharedObjects = join(projectRoot, 'node_modules/.cache/fixtures');

/** A host that remembers which files were compiled. */
export function recordingHost(signal = new AbortController().signal): Host & { compiled: string[] } {
  const compiled: string[] = [];
  return {
    signal,
    compiled,
    log() {},
    progress({ stage, detail }) {
      if (stage === 'Compiling LLVM') compiled.push(basename(detail.replace(/^\S+ /, '')));
    },
  };
}

/** A copy of a small checkout and an empty cache, for the current test. The tiny opt prints a function of a number. */
export function tinyCheckout(fixture = 'tiny-llvm') {
  const folder = temporaryFolder();
  const source = join(folder, 'my llvm é');
  const [build, cache] = [join(folder, 'the build'), join(folder, 'a cache')];
  cpSync(join(projectRoot, 'test/fixtures', fixture), source, { recursive: true });
  // Asking each of the system's compilers for its version again would take longer than the build.
  const versions = join(cacheDirectory(), 'versions');
  if (existsSync(versions)) cpSync(versions, join(cache, 'versions'), { recursive: true });
  vi.stubEnv('FAULTLINE_CACHE', cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  const ninja = () => execa('ninja', ['-C', build, '-j2']);
  return {
    folder,
    source,
    build,
    cache,
    ninja,
    async cmake(compiler: string, ...options: string[]) {
      const configure = ['-GNinja', '-S', join(source, 'llvm'), '-B', build, '-DCMAKE_CXX_COMPILER_FORCED=ON'];
      await execa('cmake', [
        ...configure,
        `-DCMAKE_CXX_COMPILER=${compiler}`,
        `-DSHARED_OBJECTS=${sharedObjects}`,
        ...options,
      ]);
      await ninja();
    },
    /** Installs the build, and returns the prefix. */
    async install() {
      const prefix = join(folder, 'an install');
      await execa('cmake', ['--install', build, '--prefix', prefix]);
      return prefix;
    },
    git: (...args: string[]) => execa('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd: source }),
    edit(file: string, from: string, to: string) {
      const path = join(source, 'llvm', file);
      writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
    },
    /** Equal for as long as nothing writes into the checkout or the build. */
    state: () =>
      [source, build].flatMap((root) =>
        readdirSync(root, { recursive: true, encoding: 'utf8' }).map(
          (name) => `${name} ${statSync(join(root, name)).ctimeMs}`,
        ),
      ),
  };
}

export async function runOpt({ tools }: Pick<Toolchain, 'tools'>, number: number): Promise<string> {
  const { stdout, signal } = await execa(tools.opt!.path, [String(number)], { reject: false });
  return signal ?? stdout;
}
