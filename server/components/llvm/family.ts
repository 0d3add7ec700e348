// LLVM's toolchains and its test runner.
import { dirname, join } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import type { ComponentSource } from '../../toolchain/builder';
import type { Family } from '../family';
import { cmakeLlvmBuilder } from './build/cmake/builder';
import { coverageLlvmBuilder } from './build/cmake/coverage-builder';
import { debianLlvmBuilder, installedLlvmBuilder } from './build/installed/builder';
import { scriptOf, withCheckLines } from './lit/check-lines';
import { runLit } from './lit/run';
import { flagsToReduce } from './reduce/llvm-reduce';
import { checkoutChoices, otherChoices } from './setup-choices';
import { stockLlvms } from './stock';
import { toolsIn } from './tools-in-folder';

export const llvmFamily = (components: readonly ComponentSource[]): Family => ({
  builders: [debianLlvmBuilder, installedLlvmBuilder, coverageLlvmBuilder, cmakeLlvmBuilder],
  stock: stockLlvms,
  toolsIn,
  checkoutChoices: (folders) => checkoutChoices(folders, components),
  otherChoices,

  /** They lie in the folders of the tools that were not rebuilt. */
  async uninstrumented(toolchain) {
    const entries = Object.entries(toolchain.tools);
    const folders = entries.flatMap(([, tool]) => (tool && !tool.instrumentation ? dirname(tool.path) : []));
    const tools = { ...toolchain.tools };
    for (const [name] of entries.filter(([, tool]) => tool?.instrumentation)) {
      const path = findProgram(...folders.map((folder) => join(folder, name)));
      if (!path) return undefined;
      tools[name] = { path, assertions: false };
    }
    return { ...toolchain, tools };
  },

  drivers({ id, tools: { clang } }) {
    if (!clang) throw errorOf('no-such-tool', { toolchain: id, tool: 'clang' }).offering('prepare');
    const c = [(clang.original ?? clang).path];
    return { c, cxx: [...c, '--driver-mode=g++'] };
  },

  ownBuild: (build, compiler) => ({
    command: `ninja -C ${build} ${compiler === 'clang' ? 'opt llc' : compiler}`,
    tools: `${build}/bin`,
  }),

  async irReducer({ content, args = [] }, given, session) {
    // The one on PATH may be too old for this IR.
    const toolchain = await session.compilers.withHelper(given, 'llvm-reduce');
    const own = toolchain.tools['llvm-reduce']?.path;
    return own ? [own, ...(await flagsToReduce(content.toString(), args, { toolchain, session }))] : ['llvm-reduce'];
  },

  lit: {
    run: runLit,
    async updated(test, toolchain, session) {
      const script = scriptOf(test.text);
      return script && withCheckLines(test, [script], toolchain, session);
    },
  },
});
