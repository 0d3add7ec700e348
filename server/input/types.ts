// Describes a reproducer.
import type { Diagnostic } from '../base/diagnostics';
import type { CompilerName, Language } from '../base/protocol/report';

/** One way to read the user's input: a source, and the command that is said to fail on it. */
export interface Reproducer {
  name: string;
  language: Language;
  /** Bitcode, or text with line feeds in the file's own encoding, which need not be UTF-8. */
  content: Buffer;
  compiler: CompilerName;
  /** Safe flags without the program, the input or any output option. Undefined where none were found. */
  args?: string[];
  /** The commands that take this one's output, in order. All but the last of the chain write IR, or MIR for `llc`. */
  laterStages?: LaterStage[];
  /** The further sources that are linked into the one program. */
  otherSources?: OtherSource[];
  /** Where it is one file of a project: what its link needs, which then gives an object and no executable. */
  linkedWith?(): Promise<string[]>;
  /** The source's own name, where there are others. */
  fileName?: string;
  /** Local headers that come with the input, by their paths from the source's folder. */
  headers?: Record<string, Buffer>;
  /** Where this candidate came from, such as "RUN line 2". */
  origin: string;
  /** The file that holds the source, where a script or a log led to it. */
  path?: string;
  /** Where `#include "…"` is sought. Never written to. */
  directory?: string;
  /** The input is a source file, and no issue, log or archive that holds or names one. */
  isSourceFile?: boolean;
  /** The commit at which the bug was reported. */
  baseCommit?: string;
  /** What was dropped or replaced, for the report. */
  notes: Diagnostic[];
  /** How the source may differ from the one that failed for the reporter. Also among the notes. */
  caveat?: Diagnostic;
  /** Where the source starts, if that is not at the top of the input. */
  place?: Place;
  /** Who chose `args`, if not a command in the input: the user, or a sentence that names no program. */
  flagsFrom?: 'user' | 'prose';
  /** What the text around the source says of the failure. */
  claim?: Claim;
  /** What to try before the usual levels, where there are no `args`. */
  leads?: Leads;
}

export type LaterStage = {
  compiler: CompilerName;
  args: string[];
};

export interface OtherSource {
  name: string;
  language: Language;
  content: Buffer;
  /** Only where it is compiled by a command of its own, with other flags. */
  args?: string[];
}

export interface Place {
  /** Such as a member of an archive. Absent for the input itself. */
  file?: string;
  line: number;
}

export interface Claim {
  kind: 'crash' | 'hang' | 'miscompilation';
  /** The assertion or the message of a crash. */
  quote?: string;
  /** The pass that was running when it crashed. */
  pass?: string;
  /** What the program should print, where the text says so plainly. */
  output?: string;
}

export interface Leads {
  /** Words that may name a pass, likeliest first. Only a toolchain can tell which do. */
  words: string[];
  /** Safe flags that the text mentions without a level or a pass. */
  flags: string[][];
  /** The target that the title or a label names, for IR that has none. */
  triple?: string;
}
