// Finds mlir-opt, and reads how it ended.
import type { Compiled } from '../../analysis/stages/types';
import { LlvmTool, type Context } from '../llvm/tools';
import { mlir } from './component';

export const extension = '.mlir';

/** A toolchain that was prepared before the system had mlir-opt borrows that one. */
export async function openTool(context: Context): Promise<LlvmTool> {
  const { toolchain, session } = context;
  const stock = toolchain.tools[mlir.tool] ? undefined : await session.compilers.stock('llvm');
  return LlvmTool.measured(
    mlir.tool,
    context,
    (stock?.version === toolchain.version ? stock : toolchain).tools[mlir.tool],
  );
}

export const isRejected = ({ process }: Compiled) => process.exitCode === 1;

// a.mlir:3:8: error: 'arith.addi' op requires the same type for all operands and results
export const firstError = ({ process }: Compiled) => /: error: (.*)/.exec(process.stderr)?.[1];
