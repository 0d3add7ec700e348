// Describes a coverage build, and finds the compiler that made it and the tools that read its counters.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { findProgram } from '../../../base/process/find-program';
import { readQuietly } from '../../../base/storage/files';
import { Elf } from '../binary/elf';
import type { Instrumentation } from '../types';

export type CoverageBuild = Extract<Instrumentation, { kind: 'llvm-cov' | 'gcov' }>;

/** Gets a tracefile in pieces of whole records, so that a large one is never held at once. */
export type TracefileSink = (tracefile: Buffer) => void;

/** Turns the counters of one kind of coverage build into lcov tracefiles. */
export interface Exporter {
  /** Makes a run write its counters into this folder, and nowhere else. */
  environment(folder: string): Record<string, string>;
  /** Whether the tool wrote its counters. It does so only when it exits. */
  hasCounters(folder: string): boolean;
  /** The lines that ran. */
  exportRun(folder: string, sink: TracefileSink): Promise<void>;
  /** Every function and every counted line of the build. */
  exportLayout(sink: TracefileSink): Promise<void>;
}

/** Empty where the binary has no such section. */
export async function readSection(binary: string, name: string): Promise<Buffer> {
  const section = await Elf.with(binary, (elf) => elf.section(name).catch(() => undefined));
  return section?.data ?? Buffer.alloc(0);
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
  const siblings = compiler ? [join(dirname(compiler), `${name}-${major}`), join(dirname(compiler), name)] : [];
  const found = findProgram(...siblings, `${name}-${major}`, `/usr/lib/llvm-${major}/bin/${name}`, name);
  if (found) return found;
  const maker = major ? `${builtBy} ${major}` : builtBy;
  throw errorOf('coverage-reader-missing', { build: build.buildDirectory, name, maker });
}

function configuredCompiler(buildDirectory: string): string | undefined {
  const name = /^CMAKE_CXX_COMPILER:\w+=(.+)$/m.exec(readQuietly(join(buildDirectory, 'CMakeCache.txt')))?.[1];
  const path = name && findProgram(name);
  return path ? realpathSync(path) : undefined;
}
