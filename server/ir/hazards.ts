// Counts the uses of undef, poison and unreachable, which a reduction should not add to.
import { instructionsOf, type Operand } from './model';
import { readModule } from './reader';

function undefinedIn(operand: Operand): number {
  if (operand.kind === 'list') return sum(operand.elements.map(undefinedIn));
  if (operand.kind === 'expression') return sum(operand.operation.operands.map(undefinedIn));
  return Number(operand.kind === 'undef' || operand.kind === 'poison');
}

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/** How often the IR uses what makes undefined behaviour easy to reach. */
export function countHazards(ir: string): number {
  const { functions, globals } = readModule(ir);
  const instructions = [...functions.values()].flatMap(instructionsOf);
  const operands = [
    ...instructions.flatMap((it) => it.operands),
    ...[...globals.values()].flatMap((it) => it.initializer ?? []),
  ];
  return sum(operands.map(undefinedIn)) + instructions.filter(({ opcode }) => opcode === 'unreachable').length;
}
