// Finds the node or the machine instruction at fault in a trace.
import type { Crash } from '../../../analysis/stages/types';
import type { Phase } from './phases';
import type { Trace, TraceEvent } from './trace';

export interface Culprit {
  /** As llc prints it. */
  text: string;
  /** Completes "the node …". */
  why: string;
  /** What a combine replaced with it. */
  was?: string;
  /** Absent where it came with the input. */
  made?: TraceEvent;
  /** The machine verifier found it. */
  isRejected?: boolean;
  isUnselectable?: boolean;
  /** Whoever made it is to blame. Otherwise the compiler only had it in hand. */
  isWrong: boolean;
  /** Where the failure shows, inside instruction selection. */
  shownAt?: Pick<TraceEvent, 'dag' | 'phase' | 'offset'>;
}

const lastMatch = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].at(-1);
const nameOf = (node: string) => /^t\d+/.exec(node)?.[0] ?? '';

const isParsed = ({ frames }: TraceEvent) => frames.some((frame) => /^MIR?Parser/.test(frame.function));
const registersOf = (code: string): string[] => code.match(/%\d+|\$(?!noreg)\w+/g) ?? [];

/** The instruction that the machine verifier complains of, or else the one that the pass has put at odds with it. */
export function rejectedInstruction(trace: Trace): Culprit | undefined {
  // *** Bad machine code: Using a killed virtual register ***  …  - instruction: %5:gpr32 = CSELWr …  - operand 1: %3
  const complaint =
    /^\*\*\* Bad machine code: (.*?) \*\*\*\n(?:- .*\n)*?- instruction: (?:\d+\w\t)?(.*)(?:\n- operand \d+: (.*))?/m.exec(
      trace.text,
    );
  if (!complaint) return undefined;
  const [whole, reason, text, operand = ''] = complaint as unknown as [string, string, string, string?];
  const why = `is rejected by the verifier: ${reason}`;
  const printed = trace.printedBetween(0, complaint.index + whole.length);
  const rejected = printed.at(-1);
  const made = rejected && trace.lastChangeOf(rejected);
  const isOfLastPass = (change?: TraceEvent) => !!change && !isParsed(change) && change.pass === trace.lastChangingPass;
  const found = { isWrong: true, isRejected: true };
  if (isOfLastPass(made)) return { ...found, text, why, made };

  // The verifier prints the whole function before its complaints.
  const place = printed.findIndex(({ object }) => object === rejected?.object);
  const changed = printed
    .map((other, at) => ({ at, text: trace.lineAt(other), made: trace.lastChangeOf(other) }))
    .filter(({ made }) => isOfLastPass(made));
  const [register] = registersOf(operand);
  const sharing = changed.findLast((other) => register && registersOf(other.text).includes(register));
  const other = sharing ?? (register ? changed.findLast(({ at }) => at < place) : undefined);
  if (!other) return { ...found, text, why, made: made && !isParsed(made) ? made : undefined };
  const relation = sharing ? `also has ${register}, for which` : 'is the last change before';
  return {
    ...found,
    text: other.text,
    made: other.made,
    why: `${relation} ${sharing ? `the verifier rejects "${text}"` : `"${text}", which the verifier rejects`}: ${reason}`,
  };
}

/** What comes straight from the IR is only what the compiler was given. */
const isTranslated = ({ frames }: TraceEvent) =>
  frames.some((frame) => /^(SelectionDAGBuilder|IRTranslator|FastISel)::/.test(frame.function));

/** Code that gives up on what it was handed is seldom at fault: its maker should not have made it. */
export const blamingMaker = (held: Culprit | undefined, { cause }: Crash): Culprit | undefined =>
  held?.made && !isTranslated(held.made) && ['fatal-error', 'unreachable'].includes(cause)
    ? { ...held, isWrong: true }
    : held;

/** The instruction of IR that the builder had in hand as llc crashed, or the machine instruction that a pass had. */
export function instructionInHand(trace: Trace): Culprit | undefined {
  const held = lastMatch(trace.text, /^In hand( of the builder)?: +(.+)/gm);
  if (!held) return undefined;
  const [printed] = trace.printedBetween(held.index, held.index + held[0].length);
  const made = printed && trace.creationOf(printed);
  const why = held[1] ? 'was being turned into nodes when llc crashed' : 'was being handled when llc crashed';
  return { text: held[2]!, why, made: made && !isParsed(made) ? made : undefined, isWrong: false };
}

export function unselectableNode(trace: Trace): Culprit | undefined {
  const error = /^LLVM ERROR: Cannot select: (t\d+: .*)/m.exec(trace.text) ?? undefined;
  const root =
    error ??
    (trace.text.includes('LLVM ERROR: Cannot select')
      ? lastMatch(trace.text, /^ISEL: Starting selection on root node: (t\d+: .*)/gm)
      : undefined);
  if (!root) return undefined;
  const [, text] = root as unknown as [string, string];
  const made = trace.originOf(nameOf(text), root.index);
  const why = `cannot be selected. ${howItPassed(nameOf(text), trace.text.slice(made?.offset ?? 0, root.index), made?.phase)}`;
  // The builder only translates what it is given.
  return {
    text,
    why,
    made,
    isUnselectable: true,
    isWrong: made?.phase !== 'build',
    shownAt: trace.eventBefore(root.index),
  };
}

/** What the legaliser of operations last said of a node. */
function howItPassed(node: string, log: string, madeIn: Phase | undefined): string {
  const verdict = lastMatch(log, new RegExp(`^Legalizing: ${node}: .*\\n(.*)`, 'gm'))?.[1];
  if (!verdict)
    return madeIn === 'select' ? 'It was made after legalisation' : 'The legaliser of operations never saw it';
  return verdict.startsWith('Trying custom')
    ? "The target's custom lowering let it through"
    : 'The legaliser of operations took it for legal';
}

const inHand =
  /^(Combining|Legalizing(?: node| vector op)?|ISEL: Starting selection on root node|(?:Split|Widen|Scalarize|Promote|Expand|Soften|Soft promote) [\w ]*(?:result|operand)[\w ]*): (t\d+: .*)/gm;

/** The node that the crashing phase had in hand. */
export function nodeInHand(trace: Trace): Culprit | undefined {
  const shownAt = trace.events.at(-1);
  const started = trace.events.find(({ dag, phase }) => dag === shownAt?.dag && phase === shownAt.phase);
  const handled = lastMatch(trace.text, inHand);
  if (!handled || !started || handled.index < started.offset || ['build', 'schedule'].includes(started.phase))
    return undefined;
  const text = handled[2]!;
  return {
    text,
    why: 'was being handled when llc crashed',
    made: trace.originOf(nameOf(text), handled.index),
    isWrong: false,
    shownAt,
  };
}

/** Where each visit of the combiner starts. The debug counter `dagcombine` counts these. */
export const combinesIn = ({ text }: Trace) => [...text.matchAll(/^Combining: (.*)/gm)];

/** What one visit of the combiner made, counted from 0. */
export function combineAt(trace: Trace, place: number): Culprit {
  const [visit, next] = combinesIn(trace).slice(place, place + 2);
  const log = trace.text.slice(visit!.index, next?.index).replace(/^[\w -]+ selection DAG:[^]*/m, '');
  const events = trace.events.filter(
    ({ offset, object }) => !object && offset > visit!.index && offset <= visit!.index + log.length,
  );
  const result = /^(?: \.\.\. into|With): (t\d+: .*)/m.exec(log)?.[1];
  const made =
    events.find(({ node }) => node && node === nameOf(result ?? '')) ??
    events.findLast(({ node }) => node) ??
    events[0];
  const shownAt = made ?? trace.eventBefore(visit!.index);
  return {
    text: result ?? visit![1]!,
    was: result && visit![1],
    why: 'comes of the combine that makes the code wrong',
    made,
    isWrong: true,
    shownAt,
  };
}
