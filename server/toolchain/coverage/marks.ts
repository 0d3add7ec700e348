// Reads the marks that runtime.c leaves among a compiler's debug output.
import type { ProbedRun, StackFrame } from './types';

export interface Mark {
  /** In the text without the marks. */
  offset: number;
  time: number;
  /** Empty where an object was only printed. */
  frames: StackFrame[];
  /** The address of a machine instruction. */
  object?: number;
  /** The instruction is made here, and not only changed. */
  isCreation: boolean;
}

// eslint-disable-next-line no-control-regex
const markPattern = /\x01(\w+) (\w+) (\w+)\x02/g;

export function readMarks({ process, watched }: ProbedRun): { text: string; marks: Mark[] } {
  const stacks = new Map(watched().map(({ time, frames }) => [time, frames]));
  const marks: Mark[] = [];
  let removed = 0;
  const text = process.stderr.replace(markPattern, (mark, time: string, stack: string, object: string, at: number) => {
    const frames = stacks.get(parseInt(stack, 16)) ?? [];
    const address = parseInt(object, 16);
    marks.push({
      offset: at - removed,
      time: parseInt(time, 16),
      frames,
      object: address - (address % 2) || undefined,
      isCreation: address % 2 === 1,
    });
    removed += mark.length;
    return '';
  });
  return { text, marks };
}
