// Reads the log of which compiler code changed each instruction.
import { takeText } from '../../base/storage/files';
import type { StackFrame } from './types';

/** Flags include attributes and metadata. Detail is the rest of the text: a predicate, a type, a mask. */
export type Aspect = 'created' | 'flags' | 'detail' | 'operand' | 'placed' | 'erased';

/** One write to an instruction or a function. Ids are positive for those, negative for arguments and blocks. */
export interface IrEvent {
  id: number;
  aspect: Aspect;
  time: number;
  /** Innermost first. */
  frames: StackFrame[];
  /** For an operand: what it was, and what it is now. A constant has the id 0, and a text. */
  from: number;
  to: number;
  constant?: string;
}

/** What origins.cpp or gcc-origins.c saw of one run. */
export interface OriginLog {
  /** The module, with its ids in comments. */
  before?: string;
  after?: string;
  events: IrEvent[];
  /** The instructions that the frames of a crash have as parameters, innermost first. */
  held: { frame: StackFrame; ids: number[] }[];
  /** The compiler's own objects that those frames have, innermost first, each with the stack that allocated it. */
  objects: { number: number; frames: StackFrame[] }[];
  /** The module or the changes were too many. */
  isFull: boolean;
}

/** Reads and removes the log. Undefined where the tool wrote none. */
export function takeOriginLog(path: string, framesAt: (addresses: number[]) => StackFrame[]): OriginLog | undefined {
  const [text, before, after] = ['events', 'before', 'after'].map((suffix) => takeText(`${path}.${suffix}`));
  if (text === undefined) return undefined;
  const log: OriginLog = { before, after, events: [], held: [], objects: [], isFull: false };
  const stacks: StackFrame[][] = [];
  for (const line of text.split('\n')) {
    const [kind, ...words] = line.split(' ');
    const numbers = words.map(Number);
    if (kind === 'full') log.isFull = true;
    // stack 98441382 98439739 54943644
    else if (kind === 'stack') stacks.push(framesAt(numbers));
    // held 54943644 14 5
    else if (kind === 'held')
      log.held.push(...framesAt(numbers.slice(0, 1)).map((frame) => ({ frame, ids: numbers.slice(1) })));
    // object 812 54943644 54940012
    else if (kind === 'object') log.objects.push({ number: numbers[0]!, frames: framesAt(numbers.slice(1)) });
    // event 5 operand 2510 4 14 0 i32 7
    else if (kind === 'event' && words.length > 6) {
      const [id = 0, , time = 0, stack = 0, from = 0, to = 0] = numbers;
      const constant = words.slice(6).join(' ') || undefined;
      log.events.push({ id, aspect: words[1] as Aspect, time, frames: stacks[stack] ?? [], from, to, constant });
    }
  }
  return log;
}
