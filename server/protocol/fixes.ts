import * as z from 'zod';

const strings = z.array(z.string());

const compileError = z.object({
  /** Absolute. */
  path: z.string(),
  line: z.number(),
  column: z.number(),
  message: z.string(),
});

/** What the edited compiler makes of an input. `unjudged` compiles, and nothing could tell whether correctly. */
const status = z.enum(['right', 'unjudged', 'wrong', 'invalid', 'crashes', 'hangs', 'refused']);

/** A reason to think that the edit silences the failure rather than fixes it. */
const objection = z.object({
  kind: z.enum(['assertion', 'switched-off', 'hidden']),
  message: z.string(),
  /** Under the source root. */
  path: z.string().optional(),
  line: z.number().optional(),
});

const changedInput = z.object({
  name: z.string(),
  status,
  summary: z.string(),
  /** From the old output to the new. */
  diff: z.string().optional(),
});

const comparison = z.object({ total: z.number(), changed: z.array(changedInput) });

const failingInput = z.object({ description: z.string(), text: z.string(), status, summary: z.string() });

export const fixResult = z.object({
  fixed: z.boolean(),
  summary: z.string(),
  changedFiles: strings,
  /** The edits as a unified diff. */
  patch: z.string(),
  compileErrors: z.array(compileError),
  /** Absent when the edit does not compile. */
  reproducer: z
    .object({
      passes: z.boolean(),
      summary: z.string(),
      status: status.optional(),
      /** How it failed. */
      before: z.string().optional(),
      /** What the edited compiler makes of it. */
      output: z.string().optional(),
    })
    .optional(),
  objections: z.array(objection).optional(),
  witnesses: z
    .object({ total: z.number(), stillFailing: z.array(failingInput), unjudged: z.number().optional() })
    .optional(),
  /** Of inputs that were right before the edit. */
  comparison: comparison.optional(),
  lit: z.object({ directories: strings, total: z.number(), newFailures: strings, failedBefore: strings }).optional(),
  notes: strings,
});

export type CompileError = z.infer<typeof compileError>;
export type Status = z.infer<typeof status>;
export type Objection = z.infer<typeof objection>;
export type ChangedInput = z.infer<typeof changedInput>;
export type Comparison = z.infer<typeof comparison>;
export type FixResult = z.infer<typeof fixResult>;
