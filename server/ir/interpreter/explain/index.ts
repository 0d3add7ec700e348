// Turns a counterexample into the values and the description that a report holds.
import { showsPoison, type InstructionValue, type ShownValue, type WrongRun } from '../../../base/protocol/wrong-run';
import { intType } from '../../model';
import { plainByte } from '../machine/bytes';
import type { CallEvent, Run } from '../machine/run';
import type { Difference } from '../search/compare';
import { plainest, type Cell, type Input } from '../search/inputs';
import { isWrong, type Attempt, type Pair } from '../search/pair';
import { divergenceOf, firstFork, type Steps } from './divergence';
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
  const [before, after] = divergenceOf((problem.kind !== 'undefined' && firstFork(...traces)) || observed, traces[0]);
  const valueAt = (step: Step | undefined, side: number) => step && valueOf(step, runs[side]!);
  return {
    function: pair.entry.before.name,
    ...problem,
    inputs: inputsOf(attempt.input, attempt.source, pair),
    before: valuesOf(traces[0], runs[0]),
    after: valuesOf(traces[1], runs[1]),
    parting: { before: valueAt(before, 0), after: valueAt(after, 1) },
  };
}

type Problem = Pick<WrongRun, 'kind' | 'problem' | 'effect' | 'involvesPoison'>;

const conjugated = (phrase: string) => phrase.replace(/^\w+/, (verb) => verb + (verb.endsWith('s') ? 'es' : 's'));

/** `effect` starts with a regular verb. `values` are those that it names. */
function worded(kind: Problem['kind'], effect: string, ...values: ShownValue[]): Problem {
  return { kind, problem: conjugated(effect), effect, involvesPoison: values.some(showsPoison) };
}

function endingOf({ stop }: Run): string {
  if (!stop) return 'return';
  return typeof stop.details.status === 'number' ? `exit with ${stop.details.status}` : `end (${stop.why})`;
}

function problemOf(
  difference: Difference,
  runs: [Run, Run],
  traces: [Trace, Trace],
  { entry }: Pair,
): [Problem, Steps] {
  const [source, target] = runs;
  const onBoth = <T>(get: (side: 0 | 1) => T): [T, T] => [get(0), get(1)];
  const last = onBoth((side) => traces[side].steps.at(-1));
  const callAt = (event: number | undefined, side: 0 | 1) => {
    const { events } = runs[side];
    const made = event === undefined ? undefined : events[event];
    const earlier = made && events.slice(0, event).filter(({ op }) => op === made.op).length;
    return made && traces[side].steps.filter((step) => step.instruction === made.op.instruction)[earlier!];
  };
  switch (difference.kind) {
    case 'stop': {
      const { kind, why, details } = target.stop!;
      const steps: Steps = [undefined, last[1]];
      if (kind === 'endless') return [worded(kind, 'loop forever'), steps];
      const subject = last[1] ? `\`${last[1].instruction.text.split('\n')[0]}\`` : 'it';
      const problem = `has undefined behaviour: ${subject} ${why}`;
      return [{ kind: 'undefined', problem, effect: 'undefined', involvesPoison: details.onPoison }, steps];
    }
    case 'result': {
      const [mine, theirs] = onBoth((side) => show(runs[side].result!, entry.before.result));
      return [worded('result', `return ${theirs.value} instead of ${mine.value}`, mine, theirs), last];
    }
    case 'ending':
      return [worded('ending', `${endingOf(target)}, where the source ${conjugated(endingOf(source))}`), last];
    case 'output': {
      const lines = onBoth((side) => runs[side].output.split('\n'));
      const differing = lines[1].findIndex((text, at) => text !== lines[0][at]);
      const line = Math.max(0, differing);
      const [mine, theirs] = onBoth((side) => JSON.stringify(lines[side][line] ?? ''));
      const prints = ({ instruction }: Step) => /@(printf|puts|putchar)\(/.test(instruction.text);
      const steps = onBoth((side) => traces[side].steps.filter(prints)[line]);
      return [worded('output', `print ${theirs} instead of ${mine}`), steps];
    }
    case 'call': {
      const { event, argument } = difference;
      const [mine, theirs] = onBoth((side) => runs[side].events[event]);
      const steps: Steps = [callAt(event, 0), callAt(event, 1) ?? last[1]];
      const call = `call ${(theirs ?? mine)!.callee}${event > 0 ? ` as call ${event + 1}` : ''}`;
      if (!theirs) return [{ kind: 'no-call', problem: `does not ${call}`, effect: `not ${call}` }, steps];
      if (argument === undefined)
        return [worded('call', `${call}, where the source ${mine ? `calls ${mine.callee}` : 'does not'}`), steps];
      const passedBy = ({ args, op }: CallEvent) => show(args[argument]!, op.instruction.operands[argument]!.type);
      const [expected, actual] = [passedBy(mine!), passedBy(theirs)];
      const effect = `pass ${actual.value} to ${theirs.callee} instead of ${expected.value}`;
      return [worded('argument', effect, expected, actual), steps];
    }
    case 'memory': {
      const { places, bytes, event } = difference;
      const steps = onBoth((side) => traces[side].writerOf(...places[side], callAt(event, side)));
      steps[1] ??= traces[1].steps.findLast((step) => step.instruction.opcode === 'store');
      const [mine, theirs] = onBoth((side) => show(plainByte(bytes[side]), intType(8)));
      const when = event === undefined ? '' : ` when it calls ${target.events[event]!.callee}`;
      const what =
        mine.value === theirs.value ? 'a pointer to another object' : `${theirs.value} instead of ${mine.value}`;
      return [worded('memory', `leave ${what} in byte ${places[0][1]} of ${places[0][0]}${when}`, mine, theirs), steps];
    }
  }
}

function inputsOf({ cells, extents }: Input, source: Run, { entry }: Pair): WrongRun['inputs'] {
  const shown = ({ name, type, value }: Cell) => ({ name, type: type.text, ...showGiven(value, type) });
  const isArgument = (name: string) =>
    entry.before.parameters.some((it) => name === it.name || name.startsWith(`${it.name}[`));
  const args = entry.before.parameters.map(({ name, type }, at) => ({
    name,
    type: type.text,
    ...show(source.arguments[at]!, type),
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
  const blank = { line, text: text.split('\n')[0]!, value: '' };
  if (result === undefined) {
    if (run.stop?.kind !== 'undefined') return blank;
    return { ...blank, value: `undefined behaviour: ${run.stop.why}`, undefinedBehaviour: run.stop.why };
  }
  if (instruction.result) return { ...blank, ...show(result, type) };
  if ((opcode === 'br' || opcode === 'switch') && labels.length > 1)
    return { ...blank, value: `goes to ${labels[edge!]}`, successor: labels[edge!] };
  const handsOn = (opcode === 'ret' || opcode === 'store') && operands.length > 0;
  return handsOn ? { ...blank, ...show(operands[0]!, instruction.operands[0]!.type) } : blank;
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
