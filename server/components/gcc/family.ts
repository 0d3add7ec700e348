// GCC's toolchains.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import type { Family } from '../family';
import { gccBuilder } from './build/builder';
import { coverageGccBuilder } from './build/coverage-builder';
import { driverOf } from './cc1';
import { stockGccs } from './stock';

export const gccFamily: Family = {
  builders: [gccBuilder, coverageGccBuilder],
  stock: stockGccs,
  uninstrumented: async (_toolchain, runner) => (await stockGccs(runner))[0],
  /** A GCC that is not installed lacks its start files, so the system's driver runs its compiler proper. */
  drivers(toolchain) {
    const { path, args = [] } = driverOf(toolchain);
    const c = args.length > 0 ? (findProgram('gcc') ?? path) : path;
    return { c: [c, ...args], cxx: [c.replace(/gcc(?=[^/]*$)/, 'g++')] };
  },
  ownBuild: (build) => ({ command: `make -C ${build} all-gcc`, tools: `${build}/gcc` }),

  async toolsIn(folder, _reproducer, runner) {
    const path = findProgram(join(folder, 'gcc'), join(folder, 'xgcc'));
    if (!path) throw errorOf('tool-not-in-folder', { tool: 'gcc or xgcc', folder });
    const gcc = { path, args: path.endsWith('xgcc') ? [`-B${folder}/`] : [], assertions: false };
    const version = (await runner.output({ file: path, args: ['-dumpfullversion'], isTrusted: true })).trim();
    return { id: folder, default: false, libraries: [], notes: [], family: 'gcc', version, tools: { gcc } };
  },

  checkoutChoices: async (folders) =>
    folders
      .filter((folder) => existsSync(join(folder, 'gcc/passes.def')))
      .map((source) => ({
        family: 'gcc',
        label: `Your Checkout: ${basename(source)}`,
        detail: "Builds its C compiler with coverage, in Faultline's cache.",
        request: { gcc: true, source },
      })),

  otherChoices: [
    {
      family: 'gcc',
      label: "Debian's GCC",
      detail: 'Builds the whole C compiler with coverage.',
      request: { gcc: true },
    },
    {
      family: 'gcc',
      label: 'Another GCC Checkout…',
      detail: 'Choose a checkout outside this workspace, and any coverage build of it.',
      request: { gcc: true },
      asks: 'folders',
    },
  ],
};
