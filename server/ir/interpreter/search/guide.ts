// Gives the search feedback on coverage and comparisons.
import { Pointer } from '../machine/objects';
import type { Frame, Observer, Op } from '../machine/run';
import { poison } from '../machine/vague';
import type { Value } from '../machine/values';
import type { Hint } from './candidates';

const mostHints = 32;
const numberIn = (value: Value | undefined) =>
  value instanceof Pointer ? value.address : typeof value === 'bigint' ? value : undefined;

/** Notices when a run takes a branch or gives a kind of value that none did before, and what it compared. */
export class Guide {
  isNew = false;
  hints: Hint[] = [];
  private readonly seen: number[][] = [[], []];

  reset(): void {
    [this.isNew, this.hints] = [false, []];
  }

  observer(side: 0 | 1): Observer {
    const seen = this.seen[side]!;
    const executed = (op: Op, operands: Value[], result: Value, _: Frame, edge?: number) => {
      const first = Array.isArray(result) ? result[0] : result;
      const kind = edge ?? (first === poison ? 0 : first === 0n ? 1 : first === 1n ? 2 : 3);
      if (!((seen[op.id] ?? 0) & (1 << kind))) [seen[op.id], this.isNew] = [(seen[op.id] ?? 0) | (1 << kind), true];

      const { opcode } = op.instruction;
      if (this.hints.length >= mostHints || (opcode !== 'icmp' && opcode !== 'switch' && opcode !== 'fcmp')) return;
      const [left, ...others] = operands.map((it) =>
        numberIn(Array.isArray(it) ? it[this.hints.length % it.length] : it),
      );
      for (const right of others) if (left !== undefined && right !== undefined) this.hints.push([left, right]);
    };
    return { executed };
  }
}
