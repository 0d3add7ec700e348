import type { CompilerName, Language } from '../protocol/report';

/** One way to read the user's input: a source, and the command that is said to fail on it. */
export interface Reproducer {
  name: string;
  language: Language;
  /** Bitcode, or text with line feeds in the file's own encoding, which need not be UTF-8. */
  content: Buffer;
  compiler: CompilerName;
  /** Safe flags without the program, the input or any output option. Undefined where none were found. */
  args?: string[];
  /** Where this candidate came from, such as "RUN line 2". */
  origin: string;
  /** The file that holds the source, where a script or a log led to it. */
  path?: string;
  /** Where `#include "…"` is sought. Never written to. */
  directory?: string;
  /** Local headers that come with the input, by their paths from the source's folder. */
  headers?: Record<string, Buffer>;
  /** The commands that take this one's output, in order. */
  laterStages?: { compiler: CompilerName; args: string[] }[];
  /** Further sources of the one program. `args` are given only where they differ from this one's. */
  otherSources?: { name: string; language: Language; content: Buffer; args?: string[] }[];
  /** The commit at which the bug was reported. */
  baseCommit?: string;
  /** What was dropped or replaced, for the report. */
  notes: string[];
}
