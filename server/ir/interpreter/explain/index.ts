import { intType } from '../../model';
import type { InstructionValue, WrongRun } from '../../../base/protocol/wrong-run';
import { plainByte } from '../machine/bytes';
import type { Run } from '../machine/run';
import type { Difference } from '../search/compare';
import { plainest, type Input } from '../search/inputs';
import { isWrong, type Attempt, type Pair } from '../search/pair';
import { firstFork, partingOf, type Steps } from './parting';
import { show, showGiven } from './show';
import { Trace, type Step } from './trace';

const mostInputs = 64;
const mostValues = 400;

/** Runs a wrong attempt again, and keeps its values. */
export function describe(pair: Pair, found: Attempt): WrongRun {
  const traces: [Trace, Trace] = [new Trace(), new Trace()];
  const attempt = pair.attempt(found.input, plainest, found.source.options.steps, traces);
  if (!isWrong(attempt)) throw new Error('A counterexample did not repeat.');
  const runs: [Run, Run] = [attempt.source, attempt.target];
  traces.forEach((trace, side) => trace.close(runs[side]!));

  const [problem, observed] = problemOf(attempt.outcome, runs, traces, pair);
  const isUndefined = attempt.outcome.kind === 'stop' && attempt.target.stop?.kind === 'undefined';
  const [before, after] = partingOf((!isUndefined && firstFork(...traces)) || observed, traces[0]);
  const valueAt = (step: Step | undefined, side: number) => step && valueOf(step, runs[side]!);
  return {
    function: pair.entry.before.name,
    problem,
    inputs: inputsOf(attempt.input, attempt.source, pair),
    before: valuesOf(traces[0], runs[0]),
    after: valuesOf(traces[1], runs[1]),
    parting: { before: valueAt(before, 0), after: valueAt(after, 1) },
  };
}

function problemOf(
  difference: Difference,
  [source, target]: [Run, Run],
  traces: [Trace, Trace],
  { entry }: Pair,
): [string, Steps] {
  const last = traces.map((trace) => trace.steps.at(-1)) as Steps;
  const callAt = (event: number | undefined, side: 0 | 1) => {
    const { events } = side ? target : source;
    const made = event === undefined ? undefined : events[event];
    const earlier = made && events.slice(0, event).filter(({ op }) => op === made.op).length;
    return made && traces[side].steps.filter((step) => step.instruction === made.op.instruction)[earlier!];
  };
  const ending = ({ stop }: Run) =>
    !stop ? 'returns' : /^\d/.test(stop.why) ? `exits with ${stop.why}` : `ends (${stop.why})`;
  switch (difference.kind) {
    case 'stop': {
      if (target.stop!.kind === 'endless') return ['loops forever', [undefined, last[1]]];
      const subject = last[1] ? `\`${last[1].instruction.text.split('\n')[0]}\`` : 'it';
      return [`has undefined behaviour: ${subject} ${target.stop!.why}`, [undefined, last[1]]];
    }
    case 'result': {
      const [mine, theirs] = [source, target].map((run) => show(run.result!, entry.before.result));
      return [`returns ${theirs} instead of ${mine}`, last];
    }
    case 'ending':
      return [`${ending(target)}, where the source ${ending(source)}`, last];
    case 'output': {
      const [mine, theirs] = [source, target].map(({ output }) => output.split('\n'));
      const line = Math.max(
        0,
        theirs!.findIndex((text, at) => text !== mine![at]),
      );
      const prints = traces.map(
        ({ steps }) => steps.filter((it) => /@(printf|puts|putchar)\(/.test(it.instruction.text))[line],
      );
      return [
        `prints ${JSON.stringify(theirs![line] ?? '')} instead of ${JSON.stringify(mine![line] ?? '')}`,
        prints as Steps,
      ];
    }
    case 'call': {
      const { event, argument } = difference;
      const [mine, theirs] = [source.events[event], target.events[event]];
      const steps: Steps = [callAt(event, 0), callAt(event, 1) ?? last[1]];
      const which = event > 0 ? ` as call ${event + 1}` : '';
      if (!theirs) return [`does not call ${mine!.callee}${which}`, steps];
      if (argument === undefined)
        return [
          `calls ${theirs.callee}${which}, where the source ${mine ? `calls ${mine.callee}` : 'does not'}`,
          steps,
        ];
      const [expected, actual] = [mine!, theirs].map((it) =>
        show(it.args[argument]!, it.op.instruction.operands[argument]!.type),
      );
      return [`passes ${actual} to ${theirs.callee} instead of ${expected}`, steps];
    }
    case 'memory': {
      const { places, bytes, event } = difference;
      const steps = ([0, 1] as const).map((side) =>
        traces[side].writerOf(...places[side], callAt(event, side)),
      ) as Steps;
      steps[1] ??= traces[1].steps.findLast((step) => step.instruction.opcode === 'store');
      const [mine, theirs] = bytes.map((byte) => show(plainByte(byte), intType(8)));
      const when = event === undefined ? '' : ` when it calls ${target.events[event]!.callee}`;
      const what = mine === theirs ? 'a pointer to another object' : `${theirs} instead of ${mine}`;
      return [`leaves ${what} in byte ${places[0][1]} of ${places[0][0]}${when}`, steps];
    }
  }
}

function inputsOf({ cells, extents }: Input, source: Run, { entry }: Pair): WrongRun['inputs'] {
  const shown = ({ name, type, value }: Input['cells'][number]) => ({
    name,
    type: type.text,
    value: showGiven(value, type),
  });
  const isArgument = (name: string) =>
    entry.before.parameters.some((it) => name === it.name || name.startsWith(`${it.name}[`));
  const args = entry.before.parameters.map(({ name, type }, at) => ({
    name,
    type: type.text,
    value: show(source.arguments[at]!, type),
  }));
  const bounds = Object.entries(extents).map(([name, [from, to]]) => ({
    name,
    type: 'object',
    value: from === to ? `no bytes, at offset ${from}` : `the bytes ${from} to ${to - 1}`,
  }));
  const others = cells
    .filter((cell) => !isArgument(cell.name))
    .map((cell) => (cell.at ? { ...cell, name: `*(${cell.name})` } : cell));
  return [...args, ...bounds, ...others.slice(0, mostInputs).map(shown)];
}

function valueOf({ instruction, operands, result, edge }: Step, run: Run): InstructionValue {
  const { line, text, opcode, labels, type } = instruction;
  let value = '';
  if (result === undefined) value = run.stop?.kind === 'undefined' ? `undefined behaviour: ${run.stop.why}` : '';
  else if (instruction.result) value = show(result, type);
  else if (opcode === 'br' || opcode === 'switch') value = labels.length > 1 ? `goes to ${labels[edge!]}` : '';
  else if ((opcode === 'ret' || opcode === 'store') && operands.length > 0)
    value = show(operands[0]!, instruction.operands[0]!.type);
  return { line, text: text.split('\n')[0]!, value };
}

/** The last value of each instruction that ran. Of a long run, those that ran last. */
function valuesOf({ steps }: Trace, run: Run): InstructionValue[] {
  const seen = new Map<Step['instruction'], { step: Step; times: number }>();
  for (const step of steps.toReversed()) {
    if (seen.has(step.instruction)) seen.get(step.instruction)!.times++;
    else if (seen.size < mostValues) seen.set(step.instruction, { step, times: 1 });
  }
  const values = [...seen.values()].map(({ step, times }) => ({ ...valueOf(step, run), ...(times > 1 && { times }) }));
  return values.sort((a, b) => a.line - b.line);
}
