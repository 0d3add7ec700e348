// Reads what llc's debug output and the probe's marks tell together: who made each node and instruction, and when.
import type { Compiled, Variant } from '../../../analysis/stages/types';
import type { ProcessResult } from '../../../base/process/spawn';
import { readMarks, type Mark } from '../../../toolchain/coverage/marks';
import { phaseFunctions, phaseStartedBy, type Phase } from './phases';

const inserting = 'SelectionDAG::InsertNode';
const startingPass = 'MachineFunctionPass::runOnFunction';
const rewiring = 'SelectionDAG::(ReplaceAllUses\\w*With|UpdateNodeOperands)';
const watch = new RegExp(`^(${[inserting, startingPass, rewiring, ...phaseFunctions].join('|')})$`);

export const tracing: Variant = {
  extraArgs: ['-debug-only=isel,isel-dump,dagcombine,legalize-types,legalizedag,legalizevectorops'],
  probe: { watch, marks: true },
};

export interface TraceEvent extends Mark {
  phase: Phase;
  /** Counts the DAGs, of which each block has one. */
  dag: number;
  /** Counts the runs of passes on machine code. */
  pass: number;
  /** The node that it made: `t12`. */
  node?: string;
}

export interface Dump {
  offset: number;
  text: string;
  /** The last one that had run. */
  phase: Phase;
  dag: number;
}

// Optimized lowered selection DAG: %bb.0 'f:entry'
const dumpPattern = /^[\w -]+ selection DAG: (%bb\..*\n)SelectionDAG has .*\n(?:(?: .*|)\n)*/gm;

export class Trace {
  readonly text: string;
  readonly events: TraceEvent[];
  readonly dumps: Dump[];
  readonly process: ProcessResult;

  constructor(compiled: Compiled) {
    const { text, marks } = readMarks(compiled);
    this.text = text;
    this.process = {
      ...compiled.process,
      stderr: text.slice(text.search(/^(LLVM ERROR|PLEASE submit|\S+: .*Assertion `)|$(?![^])/m)),
    };
    let earlier: Phase[] = ['build'];
    let [dag, nodes, pass] = [0, 0, 0];
    this.events = marks.map((mark) => {
      const name = mark.object ? '' : (mark.frames[0]?.function ?? inserting);
      const phase = phaseStartedBy(name, earlier);
      if (phase === 'build') [earlier, dag, nodes] = [[], dag + 1, 0];
      if (phase) earlier.push(phase);
      if (name === startingPass) pass++;
      // A DAG numbers its nodes as they are inserted.
      return { ...mark, phase: earlier.at(-1)!, dag, pass, node: name === inserting ? `t${nodes++}` : undefined };
    });
    this.dumps = Array.from(text.matchAll(dumpPattern), ({ 0: dump, 1: block, index: offset }) => {
      const { phase = 'build', dag = 0 } = this.eventBefore(offset) ?? {};
      return { offset, phase, dag, text: block + dump.replace(/^.*\n.*\n/, '').trimEnd() + '\n' };
    });
  }

  eventBefore(offset: number): TraceEvent | undefined {
    return this.events.findLast((event) => event.offset <= offset);
  }

  /** The marks of the machine instructions that are printed in this part of the text. */
  printedBetween(from: number, to: number): TraceEvent[] {
    return this.events.filter(
      ({ object, frames, offset }) => object && !frames.length && offset >= from && offset < to,
    );
  }

  lineAt({ offset }: TraceEvent): string {
    return this.text.slice(offset, this.text.indexOf('\n', offset)).trim();
  }

  lastChangeOf(printed: TraceEvent): TraceEvent | undefined {
    return this.events.findLast(
      ({ object, frames, time }) => object === printed.object && frames.length > 0 && time <= printed.time,
    );
  }

  creationOf(printed: TraceEvent): TraceEvent | undefined {
    return this.events.findLast(
      ({ object, isCreation, time }) => object === printed.object && isCreation && time <= printed.time,
    );
  }

  /** Operands are added one by one to an instruction that the same pass has just made. */
  isPartOfMaking(change: TraceEvent): boolean {
    return !change.object || this.creationOf(change)?.pass === change.pass;
  }

  get lastChangingPass(): number | undefined {
    return this.events.findLast(({ object, frames }) => object && frames.length > 0)?.pass;
  }

  /** Of a node that the text names at this offset. */
  originOf(node: string, offset: number): TraceEvent | undefined {
    const dag = this.eventBefore(offset)?.dag;
    return this.events.find((event) => event.node === node && event.dag === dag);
  }

  /** When the phase of this event began, and when the next one did. */
  timesOf({ dag, phase }: Pick<TraceEvent, 'dag' | 'phase'>): { from: number; to?: number } {
    const first = this.events.findIndex((event) => event.dag === dag && event.phase === phase);
    const { time, pass } = this.events[first]!;
    const next = this.events.find((it, at) => at > first && (it.dag !== dag || it.phase !== phase || it.pass !== pass));
    return { from: time, to: next?.time };
  }

  /** The DAG before and after the phase of this event. There is none after a phase that crashes. */
  around({ dag, phase, offset }: Pick<TraceEvent, 'dag' | 'phase' | 'offset'>) {
    const own = this.dumps.filter((dump) => dump.dag === dag);
    const after = own.find((dump) => dump.offset >= offset && dump.phase === phase);
    return { before: own.findLast((dump) => dump.offset < offset)?.text, after: after?.text };
  }
}
