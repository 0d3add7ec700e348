// The schemas of a checked fix and its regression test.
import * as z from 'zod';
import { diagnostics, strings } from './basics';
import { reportSchema } from './report';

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
  /** The functions of a test that are optimised less than before, where the old output was not found wrong. */
  lost: strings.optional(),
  /** From the old output to the new. */
  diff: z.string().optional(),
});

const comparison = z.object({ total: z.number(), changed: z.array(changedInput) });

const failingInput = z.object({ description: z.string(), text: z.string(), status, summary: z.string() });

/** The last commit that the checkout shares with its upstream branch. */
const mergeBase = z.object({ upstream: z.string(), commit: z.string() });
export type MergeBase = z.infer<typeof mergeBase>;

export const fixResult = z.object({
  fixed: z.boolean(),
  /** The fix works, and is not `fixed` only because some tests expect output that was wrong or no better. */
  needsTestUpdates: z.boolean().optional(),
  summary: z.string(),
  sourceRoot: z.string().optional(),
  changedFiles: strings,
  /** Those that the failing compile runs, the most suspect first. */
  editedFunctions: z.array(z.object({ name: z.string(), path: z.string() })).optional(),
  /** The edits as a unified diff. */
  patch: z.string(),
  /** Where the edit starts from. Absent where that is the last `prepare`. */
  mergeBase: mergeBase.optional(),
  compileErrors: z.array(compileError),
  /** Absent when the edit does not compile. */
  reproducer: z
    .object({
      passes: z.boolean(),
      summary: z.string(),
      status: status.optional(),
      /** How it failed. */
      before: z.string().optional(),
      kind: z.enum(['crash', 'miscompilation', 'hang']).optional(),
      guiltyPass: z.string().optional(),
      /** What the edited compiler makes of it. */
      output: z.string().optional(),
      outputExtension: z.string().optional(),
    })
    .optional(),
  objections: z.array(objection).optional(),
  witnesses: z
    .object({ total: z.number(), stillFailing: z.array(failingInput), unjudged: z.number().optional() })
    .optional(),
  /** Of inputs that were right before the edit. */
  comparison: comparison.optional(),
  /** Of the reproducer. One that fails was right before the edit, has the reproducer's bug, or neither. */
  variants: z
    .object({
      total: z.number(),
      failing: z.array(failingInput.extend({ cause: z.enum(['edit', 'same-bug', 'unknown']) })),
    })
    .optional(),
  lit: z
    .object({
      directories: strings,
      total: z.number(),
      newFailures: strings,
      failedBefore: strings,
      /** Present where the tests were chosen because they run an edited function: how many more do. */
      leftOut: z.number().optional(),
      /** Tests that need a tool which is not built. They are not in the total. */
      notRun: strings.optional(),
      /** Why the new failures fail. */
      changes: z.array(changedInput).optional(),
      /** New CHECK lines for those that do not crash and are not known to be wrong, as a unified diff. */
      checksPatch: z.string().optional(),
    })
    .optional(),
  notes: strings,
  diagnostics: diagnostics.optional(),
});

/** It has been seen to fail without the edit, and to pass with it. */
export const regressionTest = z.object({
  text: z.string(),
  runLine: z.string(),
  /** Where it belongs, under the source root. No file has that name yet. */
  path: z.string(),
  /** The test's IR, and what the compiler makes of it. There is no `before` where it crashed or hung. */
  input: z.string(),
  before: z.string().optional(),
  after: z.string(),
  outputExtension: z.string().optional(),
  notes: strings,
});

export const describeRequest = z.object({
  result: fixResult,
  /** The source has changed since that result. */
  isOutdated: z.boolean().optional(),
  test: regressionTest.optional(),
  report: reportSchema.optional(),
});

export type RegressionTest = z.infer<typeof regressionTest>;
export type DescribeRequest = z.infer<typeof describeRequest>;
export type CompileError = z.infer<typeof compileError>;
export type Status = z.infer<typeof status>;
export type Objection = z.infer<typeof objection>;
export type ChangedInput = z.infer<typeof changedInput>;
export type Comparison = z.infer<typeof comparison>;
export type FixResult = z.infer<typeof fixResult>;
