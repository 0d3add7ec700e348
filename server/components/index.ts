import type { CompilerName } from '../base/protocol/report';
import { gcc } from './gcc';
import { llvm } from './llvm';
import type { Compiler } from '../analysis/stages/types';

const compilers: Compiler[] = [llvm, gcc];

export function compilerNamed(name: CompilerName): Compiler {
  return compilers.find(({ names }) => names.includes(name))!;
}
