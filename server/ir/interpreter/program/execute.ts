// The interpreter's main loop over basic blocks.
import type { Instruction } from '../../model';
import type { Frame, Op, Run } from '../machine/run';
import { notModelled, Stop, undefinedBehaviour, unsure } from '../machine/stop';
import { MAYBE_POISON, poison, UNDEF, Vague } from '../machine/vague';
import { identical, nothing, type Value } from '../machine/values';

export const isBranchOrReturn = ({ opcode }: Instruction) => opcode === 'br' || opcode === 'switch' || opcode === 'ret';

/** Runs a function's blocks, and gives what it returns. */
export function execute(run: Run, frame: Frame): Value {
  const { values } = frame;
  const { blocks } = frame.code;
  const { observer } = run.options;
  const valueOf = (operand: Op['operands'][number]) =>
    typeof operand === 'number' ? (values[operand] ?? notModelled('a use before its definition')) : operand(run);
  const perform = (op: Op) => {
    run.op = op;
    const operands = (run.operands = op.operands.map(valueOf));
    const result = (values[op.slot] = op.semantics(run, operands));
    observer?.executed(op, operands, result, frame);
  };
  const watch = new LoopWatch(run, values);

  for (let current = 0, previous = -1; ;) {
    const { phis, body, terminator } = blocks[current]!;
    run.spend(phis.length + body.length + 1);
    if (phis.length > 0) {
      const edges = phis.map((phi) => phi.targets.indexOf(previous));
      const taken = phis.map((phi, at) => valueOf(phi.operands[edges[at]!] ?? notModelled('a phi that lacks an edge')));
      phis.forEach((phi, at) => {
        const operands = [taken[at]!];
        values[phi.slot] = phi.semantics(run, operands);
        observer?.executed(phi, operands, values[phi.slot]!, frame, edges[at]);
      });
    }
    for (const op of body) perform(op);

    const { opcode } = terminator.instruction;
    let edge = 0;
    if (isBranchOrReturn(terminator.instruction)) {
      run.op = terminator;
      const operands = (run.operands = terminator.operands.map(valueOf));
      // It does nothing, unless something about the instruction is not modelled.
      terminator.semantics(run, operands);
      if (opcode !== 'ret' && operands.length > 0) edge = edgeOf(run, opcode, operands);
      observer?.executed(terminator, operands, nothing, frame, edge);
      if (opcode === 'ret') return operands[0] ?? nothing;
    } else perform(terminator);
    [previous, current] = [current, terminator.targets[edge] ?? notModelled('a block without a terminator')];
    if (current <= previous) watch.check(previous, current);
  }
}

function edgeOf(run: Run, opcode: string, operands: Value[]): number {
  const condition = operands[0]!;
  if (condition === poison) undefinedBehaviour('branches on poison', true);
  if (condition instanceof Vague) {
    if (!run.coversAll) undefinedBehaviour('branches on undef');
    if (condition.traits & (UNDEF | MAYBE_POISON)) unsure('branches on a value that may be undef or poison');
    return run.choose(opcode === 'br' ? 2 : operands.length);
  }
  return opcode === 'br' ? Number(condition === 0n) : Math.max(0, operands.indexOf(condition, 1));
}

/** Proves a loop endless, by seeing the same state twice (Brent's method). */
class LoopWatch {
  private turns = 0;
  private seen?: { from: number; to: number; effects: number; values: Value[] };

  constructor(
    private readonly run: Run,
    private readonly values: Value[],
  ) {}

  check(from: number, to: number): void {
    const { seen, values } = this;
    const { effects } = this.run;
    if (seen?.effects === effects && seen.from === from && seen.to === to) {
      if (values.every((value, slot) => identical(value, seen.values[slot])))
        throw new Stop('endless', 'loops forever');
    }
    if (++this.turns >= 8 && (this.turns & (this.turns - 1)) === 0)
      this.seen = { from, to, effects, values: [...values] };
  }
}
