// The sources, commands and prose that were found in an input.
import type { Diagnostic } from '../base/diagnostics';
import type { Language } from '../base/protocol/report';
import type { FoundCommand } from './commands';
import { commandsInSource } from './comments';
import type { Line } from './lines';
import type { Claim, Place } from './types';

export interface FoundSource {
  /** What commands call it, where that is known. */
  name?: string;
  /** Set where the source is another file than the input. */
  path?: string;
  language: Language;
  content: Buffer;
  /** Such as "the code block on line 12". Absent when it is the whole input. */
  origin?: string;
  place?: Place;
  /** Commands that belong to this source alone. */
  commands: FoundCommand[];
  /** How the content came about, where it is not the input's own text. */
  note?: Diagnostic;
}

/** What an input holds, before sources and commands are paired. */
export interface Findings {
  sources: FoundSource[];
  /** Commands that may be meant for any of the sources. */
  commands: FoundCommand[];
  headers: { name: string; content: Buffer }[];
  /** The text that is no source: sentences, commands and what they printed. */
  prose: Line[];
  /** Why something that looks like a source cannot be used. */
  problems: Diagnostic[];
  baseCommit?: string;
  /** What an input without prose says goes wrong. */
  claim?: Claim;
}

export function findingsOf(...parts: Partial<Findings>[]): Findings {
  return {
    sources: parts.flatMap(({ sources = [] }) => sources),
    commands: parts.flatMap(({ commands = [] }) => commands),
    headers: parts.flatMap(({ headers = [] }) => headers),
    prose: parts.flatMap(({ prose = [] }) => prose),
    problems: parts.flatMap(({ problems = [] }) => problems),
    baseCommit: parts.find(({ baseCommit }) => baseCommit)?.baseCommit,
    claim: parts.find(({ claim }) => claim)?.claim,
  };
}

export function textSource(
  text: string,
  language: Language,
  details: Pick<FoundSource, 'name' | 'origin' | 'place' | 'note'>,
): FoundSource {
  const commands = commandsInSource(text, language, details.place?.line);
  return { ...details, language, content: Buffer.from(text), commands };
}
