import { dirname, join } from 'node:path';
import { findProgram } from '../../base/process/find-program';
import type { Runner } from '../../base/process/runner';
import { stockGccs } from '../gcc/stock';
import type { Toolchain } from '../../toolchain/types';

export const isInstrumented = ({ tools }: Toolchain) => Object.values(tools).some((tool) => tool?.instrumentation);

/** The optimised tools that correspond to the instrumented ones. LLVM's lie beside those that we did not rebuild. */
export async function plainToolchain(toolchain: Toolchain, runner: Runner): Promise<Toolchain | undefined> {
  if (toolchain.family === 'gcc') return (await stockGccs(runner))[0];
  const entries = Object.entries(toolchain.tools);
  const folders = entries.flatMap(([, tool]) => (tool && !tool.instrumentation ? dirname(tool.path) : []));
  const tools = { ...toolchain.tools };
  for (const [name] of entries.filter(([, tool]) => tool?.instrumentation)) {
    const path = findProgram(...folders.map((folder) => join(folder, name)));
    if (!path) return undefined;
    tools[name] = { path, assertions: false };
  }
  return { ...toolchain, tools };
}
