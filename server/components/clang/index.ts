// The clang command. Its passes and its code generator run as stages of opt and llc.
import type { Compiler } from '../../analysis/component';
import { llvmCompiler, usualLevels } from '../llvm/open';
import { ClangCommand } from './driver-stage';

export const clang: Compiler = {
  ...llvmCompiler,
  name: 'clang',
  usualLevels,
  textFlags: (asIr) => (asIr ? ['-S', '-emit-llvm'] : ['-S']),
  async preprocess(reproducer, args, toolchain, session) {
    const command = await ClangCommand.open(reproducer, args, { toolchain, session });
    return (await command.clang.run(command.command(['-E']))).process.stdout.toString();
  },
};
