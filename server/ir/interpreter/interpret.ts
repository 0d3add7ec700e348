// Runs a whole program from its main function.
import type { Instruction } from '../model';
import { SharedAddresses } from './machine/memory';
import { nullPointer } from './machine/objects';
import { Choices, Run } from './machine/run';
import { guarded, invalidIr, notModelled } from './machine/stop';
import { poison, UNDEF, Vague } from './machine/vague';
import { scalarsOf, traitsOf, type Value } from './machine/values';
import type { World } from './machine/world';
import { Program } from './program';

/** The instruction that it happened at. */
interface Site {
  function: string;
  line: number;
  text: string;
}

export type ProgramRun =
  /** It does this whatever is chosen. `status` is an exit status, or the name of a signal. */
  | { result: 'finished'; output: Buffer; status: number | string; steps: number }
  | { result: 'undefined'; why: string; at?: Site }
  /** What it does depends on `undef`, on an address, or on another choice that LLVM is free to make. */
  | { result: 'open'; why: string; at?: Site; onUndef: boolean }
  | { result: 'no verdict'; why: string };

const programBudget = 3_000_000;
const mostPaths = 16;

const closedWorld: World = {
  value: (name) => notModelled(name),
  content: (object) => notModelled(`the contents of ${object}`),
  extent: () => undefined,
};

const standalone = { world: closedWorld, fromStart: true, wholeProgram: true };

/** Runs `@main` as LangRef defines it, for at most `budget` steps. */
export function interpret(ir: string, args: string[] = [], budget = programBudget): ProgramRun {
  const program = new Program(ir);
  const { functions, globals } = program.module;
  const main = functions.get('@main');
  if (!main?.defined) return { result: 'no verdict', why: 'IR without a main function' };
  if (globals.has('@llvm.global_ctors') || globals.has('@llvm.global_dtors'))
    return { result: 'no verdict', why: 'global constructors' };

  const choices = new Choices();
  let first: ProgramRun | undefined;
  for (let paths = 0; paths < mostPaths; paths++) {
    const options = { ...standalone, addresses: new SharedAddresses(), choices, steps: budget };
    const run = guarded(() =>
      new Run(program, options).start(main, (run) => mainArguments(run, args, main.parameters.length)),
    );
    if (!run) return { result: 'no verdict', why: invalidIr };
    const ended = endingOf(run, main.result.kind === 'void');
    if (ended.result === 'undefined' && run.hasChosen) return { ...ended, result: 'open', onUndef: false };
    if (ended.result !== 'finished') return ended;
    if (first?.result === 'finished' && (first.status !== ended.status || !first.output.equals(ended.output))) {
      return { result: 'open', why: 'behaves as freeze or LLVM chooses', onUndef: run.hasFrozen };
    }
    first = ended;
    budget -= run.steps;
    if (!choices.advance()) return ended;
  }
  return { result: 'no verdict', why: 'a program with this many choices' };
}

function mainArguments(run: Run, args: string[], count: number): Value[] {
  const pointerTo = (size: number) => run.memory.allocate('the arguments', 'heap', size, 8).base;
  const strings = ['program', ...args].map((text) => {
    const bytes = [...Buffer.from(`${text}\0`)].map(BigInt);
    const pointer = pointerTo(bytes.length);
    run.memory.write(pointer, bytes);
    return pointer;
  });
  const type = run.program.module.typeOf(`[${strings.length + 1} x ptr]`);
  const list = pointerTo(run.layout.sizeOf(type));
  run.memory.store(list, [...strings, nullPointer], type);
  return count > 2 ? notModelled("main's environment") : [BigInt(strings.length), list];
}

function endingOf(run: Run, returnsNothing: boolean): ProgramRun {
  const { stop, result, steps, op, frames } = run;
  const siteOf = ({ line, text }: Instruction): Site => ({
    function: frames.at(-1)?.code.source.name ?? '@main',
    line,
    text: text.split('\n')[0]!,
  });
  const at = op && siteOf(op.instruction);
  const output = Buffer.from(run.output, 'latin1');
  const finished = (status: number | string): ProgramRun => ({ result: 'finished', output, status, steps });
  if (stop?.details.status !== undefined) return finished(stop.details.status);
  if (stop?.kind === 'undefined') return { result: 'undefined', why: stop.why, at };
  if (stop?.kind === 'not modelled') return { result: 'no verdict', why: stop.why };
  if (stop && stop.kind !== 'unsure') return { result: 'no verdict', why: `a program that ${stop.why}` };
  if (typeof result === 'bigint') return finished(Number(result & 255n));
  if (run.blindSpot || (!stop && returnsNothing))
    return { result: 'no verdict', why: run.blindSpot ?? 'a main that returns nothing' };
  const onUndef = scalarsOf(stop ? run.operands : result!).some(
    (it) => it === poison || traitsOf(it) & UNDEF || (it instanceof Vague && run.hasFrozen),
  );
  return {
    result: 'open',
    onUndef,
    why: stop?.why ?? `returns ${result === poison ? 'poison' : 'undef, or a value that is not fixed'}`,
    at,
  };
}
