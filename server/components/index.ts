// The registry of components. Nothing outside this folder imports any other file of it.
import type { Compiler, Component } from '../analysis/component';
import type { CompilerName } from '../base/protocol/report';
import type { Toolchain } from '../toolchain/types';
import { clang } from './clang';
import { frontEnd } from './clang/front-end/component';
import type { Family } from './family';
import { gcc } from './gcc';
import { gccComponent } from './gcc/component';
import { gccFamily } from './gcc/family';
import { llc } from './llvm-codegen';
import { backEnd } from './llvm-codegen/component';
import { opt } from './llvm-opt';
import { middleEnd } from './llvm-opt/component';
import { llvmFamily } from './llvm/family';
import { mlirOpt } from './mlir';
import { mlir } from './mlir/component';

const compilers: Compiler[] = [opt, llc, clang, gcc, mlirOpt];

export const components: Component[] = [middleEnd, backEnd, frontEnd, mlir, gccComponent];

export const compilerNamed = (wanted: CompilerName) => compilers.find(({ name }) => name === wanted)!;

export const componentsOf = (family: Toolchain['family']) =>
  components.filter(({ compiler }) => compilerNamed(compiler).family === family);

export const families: Record<Toolchain['family'], Family> = { llvm: llvmFamily(componentsOf('llvm')), gcc: gccFamily };

export const builders = [...families.gcc.builders, ...families.llvm.builders];
