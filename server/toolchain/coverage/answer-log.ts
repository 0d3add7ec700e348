// Reads the log of what LLVM's analyses answered.

import { takeText } from '../../base/storage/files';
import type { Claim } from '../../ir/interpreter';
import type { StackFrame } from './types';

/** One answer, as answers.cpp wrote it. */
export type Answer = Claim & {
  /** The function of the analysis. */
  asked: string;
  /** Which of the modules it is about. */
  snapshot: number;
  /** The times between which it was computed. */
  start: number;
  end: number;
  frames: StackFrame[];
  /** The answers that it rests on, by their places in the log. */
  inner: number[];
  /** The pass itself asked for it. */
  isOutermost: boolean;
};

export interface AnswerLog {
  modules: string[];
  answers: Answer[];
}

/** Reads and removes the log. Undefined where the tool wrote none. */
export function takeAnswerLog(path: string, framesAt: (addresses: number[]) => StackFrame[]): AnswerLog | undefined {
  const text = takeText(path);
  if (text === undefined) return undefined;
  const log: AnswerLog = { modules: [], answers: [] };
  // A run that is killed may leave its last line unfinished.
  for (const line of text.split('\n').slice(0, -1)) {
    const entry: { module: string } | (Answer & { stack: number[] }) = JSON.parse(line);
    if ('module' in entry) log.modules.push(entry.module);
    else log.answers.push({ ...entry, frames: framesAt(entry.stack) });
  }
  return log;
}
