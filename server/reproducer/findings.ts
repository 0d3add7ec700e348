import type { Language } from '../protocol/report';
import type { FoundCommand } from './commands';
import { commandsInSource } from './comments';

export interface FoundSource {
  /** What commands call it, where that is known. */
  name?: string;
  /** Set where the source is another file than the input. */
  path?: string;
  language: Language;
  content: Buffer;
  /** Such as "the code block on line 12". Absent when it is the whole input. */
  origin?: string;
  /** Commands that belong to this source alone. */
  commands: FoundCommand[];
}

/** What an input holds, before sources and commands are paired. */
export interface Findings {
  sources: FoundSource[];
  /** Commands that may be meant for any of the sources. */
  commands: FoundCommand[];
  baseCommit?: string;
}

export function textSource(
  text: string,
  language: Language,
  details: Pick<FoundSource, 'name' | 'origin'>,
): FoundSource {
  return { ...details, language, content: Buffer.from(text), commands: commandsInSource(text, language === 'll') };
}
