import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findProgram } from '../../../base/process/find-program';
import { FaultlineError } from '../../../base/diagnostics/errors';
import { Elf } from '../binary/elf';
import type { CoverageBuild } from './types';

/** Empty where the binary has no such section. */
export async function readSection(binary: string, name: string): Promise<Buffer> {
  const file = await open(binary);
  try {
    const section = await (await Elf.read(file)).section(name).catch(() => undefined);
    return section?.data ?? Buffer.alloc(0);
  } finally {
    await file.close();
  }
}

// Debian clang version 19.1.7 (3~deb12u1)
// GCC: (Debian 12.2.0-14+deb12u1) 12.2.0
const versionComments = { clang: /clang version (\d+)/g, gcc: /GCC: \(.*?\) (\d+)/g };

/** Counter formats change between releases, so a reader has to come from the compiler that made the build. */
export async function findReader(name: string, builtBy: 'clang' | 'gcc', build: CoverageBuild): Promise<string> {
  const comments = (await readSection(build.binaries[0]!, '.comment')).toString('latin1');
  // The system's start-up objects add their own compiler's version, which is seldom the newer one.
  const major = Math.max(0, ...[...comments.matchAll(versionComments[builtBy])].map((match) => Number(match[1])));
  const compiler = configuredCompiler(build.buildDirectory);
  const beside = compiler ? [join(dirname(compiler), `${name}-${major}`), join(dirname(compiler), name)] : [];
  const found = findProgram(...beside, `${name}-${major}`, `/usr/lib/llvm-${major}/bin/${name}`, name);
  if (found) return found;
  const maker = major ? `${builtBy} ${major}` : builtBy;
  const message = `Reading the coverage of ${build.buildDirectory} needs the ${name} of ${maker}, which built it.`;
  throw new FaultlineError('setup', `${message} Install it, or put it on PATH.`);
}

function configuredCompiler(buildDirectory: string): string | undefined {
  const cache = join(buildDirectory, 'CMakeCache.txt');
  const name = existsSync(cache) && /^CMAKE_CXX_COMPILER:\w+=(.+)$/m.exec(readFileSync(cache, 'utf8'))?.[1];
  const path = name && findProgram(name);
  return path ? realpathSync(path) : undefined;
}
