// Exports clang's source-based coverage as lcov tracefiles.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import type { RunContext } from '../../../base/process/context';
import { describeEnd, succeeded } from '../../../base/process/runner';
import { pathsIn } from '../../../base/storage/files';
import { findReader, type CoverageBuild, type Exporter, type TracefileSink } from './build-facts';

// Leaving these out early saves most of the export.
const unrankedFiles = '^/usr/(include|lib)/|/llvm/(include/llvm|lib)/(ADT|Support)/';

/** For clang's source-based coverage, which LLVM_BUILD_INSTRUMENTED_COVERAGE turns on. */
export async function openLlvmCovExporter(build: CoverageBuild, { runner, scratch }: RunContext): Promise<Exporter> {
  const profdata = await findReader('llvm-profdata', 'clang', build);
  const cov = await findReader('llvm-cov', 'clang', build);

  // The runtime makes the file at start-up, and fills it at exit.
  const rawProfiles = (folder: string) => pathsIn(folder, /\.profraw$/).filter((path) => statSync(path).size > 0);

  async function exportProfiles(inputs: string[], folder: string, flags: string[], sink: TracefileSink) {
    const merged = join(folder, 'merged.profdata');
    await runner.output({ file: profdata, args: ['merge', '-sparse', ...inputs, '-o', merged], isTrusted: true });
    const result = await runner.run({
      file: cov,
      isTrusted: true,
      args: [
        ...['export', '-format=lcov', '-num-threads=1', `-instr-profile=${merged}`, ...flags],
        `-ignore-filename-regex=${unrankedFiles}`,
        ...build.binaries.flatMap((binary, index) => (index ? ['-object', binary] : [binary])),
      ],
    });
    if (succeeded(result)) return sink(result.stdout);
    throw errorOf('coverage-reader-failed', { file: cov, end: describeEnd(result), output: result.stderr.slice(-600) });
  }

  return {
    // Each shared library has its own runtime, and %m gives each its own file.
    environment: (folder) => ({ LLVM_PROFILE_FILE: join(folder, '%p-%m.profraw') }),
    hasCounters: (folder) => rawProfiles(folder).length > 0,
    exportRun: (folder, sink) => exportProfiles(rawProfiles(folder), folder, ['-skip-functions'], sink),
    exportLayout(sink) {
      const folder = scratch.freshDirectory();
      const emptyProfile = join(folder, 'empty.proftext');
      writeFileSync(emptyProfile, '');
      return exportProfiles([emptyProfile], folder, [], sink);
    },
  };
}
