// The schemas for running one tool, judging a pair of modules and reading a source file.
import * as z from 'zod';
import { compilerNames, sourcePath } from './basics';
import { isolateRequest, runOptions } from './requests';

export const runToolRequest = isolateRequest
  .pick({ source: true, args: true, toolchain: true, baseline: true, timeoutSeconds: true })
  .extend({
    compiler: z.enum(compilerNames),
    /** Has clang print IR in place of assembly. */
    emitIr: z.boolean().optional(),
  });

export const toolRun = z.object({
  command: z.string(),
  succeeded: z.boolean(),
  /** Completes "The tool …". */
  ending: z.string(),
  stdout: z.string(),
  stderr: z.string(),
});

/** What the transform may look at. By default, one function at a time. */
export const pairScope = z.enum(['function', 'module']);

export const pairRequest = runOptions
  .pick({ toolchain: true, judge: true, timeoutSeconds: true })
  .extend({ before: z.string(), after: z.string(), scope: pairScope.optional() });

export const pairVerdict = z.object({
  verdict: z.enum(['wrong', 'proved', 'no-counterexample', 'unknown']),
  summary: z.string(),
  counterexample: z.string().optional(),
});

export const sourceRequest = z.object({ path: sourcePath, toolchain: z.string().optional() });

export type RunToolRequest = z.infer<typeof runToolRequest>;
export type ToolRun = z.infer<typeof toolRun>;
export type PairRequest = z.infer<typeof pairRequest>;
export type PairVerdict = z.infer<typeof pairVerdict>;
export type SourceRequest = z.infer<typeof sourceRequest>;
