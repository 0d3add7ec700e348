// Records each instruction that a run executes.
import type { Instruction } from '../../model';
import type { MemoryObject } from '../machine/objects';
import type { Frame, Observer, Op, Run } from '../machine/run';
import type { Value } from '../machine/values';

/** One execution of an instruction. */
export interface Step {
  instruction: Instruction;
  operands: Value[];
  /** Absent if it did not finish. */
  result?: Value;
  /** The step that made each operand, unless that is a constant or an input. */
  producers: (Step | undefined)[];
  /** For a phi, a load or a call: the step whose value it only hands on. */
  relays?: Step;
  edge?: number;
}

/** Records a run, with where each value came from. */
export class Trace implements Observer {
  readonly steps: Step[] = [];
  private readonly producers = new WeakMap<Frame, (Step | undefined)[]>();
  private readonly writers = new Map<string, Step[]>();
  private accesses: [key: string, writes: boolean][] = [];

  accessed(object: MemoryObject, offset: number, size: number, writes: boolean): void {
    for (let at = offset; at < offset + (writes ? size : 1); at++) this.accesses.push([`${object.name} ${at}`, writes]);
  }

  executed(op: Op, operands: Value[], result: Value, frame: Frame, edge?: number): void {
    const { opcode } = op.instruction;
    const step = { ...this.stepOf(op, operands, frame, opcode === 'phi' ? edge : undefined), result, edge };
    const last = this.steps.at(-1);
    if (opcode === 'phi') step.relays = step.producers[0];
    else if (opcode === 'call' && last?.instruction.opcode === 'ret' && last.operands[0] === result)
      step.relays = last.producers[0];
    for (const [key, writes] of this.accesses) {
      const writer = this.writers.get(key)?.at(-1);
      if (writes) this.writers.set(key, [...(this.writers.get(key)?.slice(-50) ?? []), step]);
      else if (opcode === 'load' && writer?.operands[0] === result) step.relays = writer.producers[0];
    }
    this.accesses = [];
    this.producersIn(frame)[op.slot] = step;
    this.steps.push(step);
  }

  /** Adds the instruction at which the run stopped. */
  close(run: Run): void {
    const frame = run.frames.at(-1);
    const isRecorded = this.steps.at(-1)?.operands === run.operands;
    if (run.stop && run.op && frame && !isRecorded) this.steps.push(this.stepOf(run.op, run.operands, frame));
  }

  /** The last step before `until` that wrote the byte. */
  writerOf(object: string, offset: number, until?: Step): Step | undefined {
    const end = until ? this.steps.indexOf(until) : Infinity;
    return this.writers.get(`${object} ${offset}`)?.findLast((step) => this.steps.indexOf(step) < end);
  }

  private stepOf(op: Op, operands: Value[], frame: Frame, only?: number): Step {
    const made = this.producersIn(frame);
    const sources = only === undefined ? op.operands : [op.operands[only]];
    return {
      instruction: op.instruction,
      operands,
      producers: sources.map((it) => (typeof it === 'number' ? made[it] : undefined)),
    };
  }

  private producersIn(frame: Frame) {
    if (!this.producers.has(frame)) this.producers.set(frame, []);
    return this.producers.get(frame)!;
  }
}
