// The schemas for bisecting: verdicts, their commands, and a failure's history.
import * as z from 'zod';
import { diagnostics, outcome, strings } from './basics';
import { isolateRequest } from './requests';

export const verdictRequest = isolateRequest.extend({
  /** A file to judge in place of the report's source. */
  candidate: z.string().optional(),
  /** A folder of compilers to judge in place of a toolchain. */
  tools: z.string().optional(),
});

export const verdict = z.object({ outcome, summary: z.string() });

export const commandsRequest = isolateRequest.extend({
  /** The words that start Faultline and judge the report, which other programs are to run. */
  verdict: strings.min(1),
  /** A commit without the bug. */
  good: z.string().optional(),
});

/** Each is text for a shell. */
export const verdictCommands = z.object({
  bisectStart: z.string(),
  /** Alternatives, by where the compiler of each commit comes from. */
  bisectRuns: z.array(z.object({ tools: z.string(), command: z.string() })),
  reduce: z.string(),
  notes: strings,
});

const commit = z.object({
  hash: z.string(),
  author: z.string(),
  date: z.string(),
  subject: z.string(),
  functions: strings,
});

export const history = z.object({
  /** Those that touched the likeliest function come first, and among them the newest. */
  commits: z.array(commit),
  versions: z.array(verdict.extend({ toolchain: z.string(), version: z.string() })),
  notes: strings,
  diagnostics: diagnostics.optional(),
});

export type VerdictRequest = z.infer<typeof verdictRequest>;
export type CommandsRequest = z.infer<typeof commandsRequest>;
export type VerdictCommands = z.infer<typeof verdictCommands>;
export type Commit = z.infer<typeof commit>;
export type FailureHistory = z.infer<typeof history>;
