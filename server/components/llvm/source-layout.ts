/** In the optimiser, passes are at fault more often than analyses, and those more often than what both build on. */
export function middleEndLayer(path: string): number {
  if (path.includes('/Transforms/')) return 1;
  return path.includes('/Analysis/') ? 0.9 : 0;
}

export function backEndLayer(path: string): number {
  if (/\/lib\/(CodeGen|Target)\//.test(path)) return 1;
  return /\/(CodeGen|Transforms|Analysis)\//.test(path) ? 0.8 : 0;
}

const irMutators = [
  'Value::(doRAUW|replaceUsesWithIf)',
  'User::(setOperand|replaceUsesOfWith)',
  'Instruction::(Instruction|eraseFromParent|moveBefore\\w*|setHas\\w+|setIsExact|setNonNeg|(set|copy)FastMathFlags|\\w+IRFlags)',
  '(I?CmpInst|BinaryOperator)::(setPredicate|swapOperands)',
  'PHINode::(addIncoming|setIncoming\\w+|removeIncomingValue)',
  'InstCombiner::replace(InstUsesWith|Operand|Use)',
];

export const middleEndMutators = new RegExp(`^(${irMutators.join('|')})$`);

export const backEndMutators =
  /^(SelectionDAG::(InsertNode|ReplaceAllUses\w*With|UpdateNodeOperands|MorphNodeTo)|MachineInstr::(MachineInstr|eraseFromParent|setDesc)|MachineOperand::setReg)$/;
