// The schemas of the results about inputs, toolchains, steps and batches.
import * as z from 'zod';
import { strings } from './basics';
import { compilerNames, families } from './report';
import { exportFormats, prepareRequest } from './requests';

const family = z.enum(families);

/** What the server makes of a reproducer before anything is compiled. */
export const detection = z.object({
  /** In the order in which they are tried. Without `args`, the usual levels are. */
  commands: z.array(z.object({ compiler: z.enum(compilerNames), args: strings.optional(), origin: z.string() })),
  /** Every compiler that reads this input. */
  compilers: z.array(z.object({ name: z.enum(compilerNames), family })),
  /** Why the input's own command cannot be used. */
  problem: z.string().optional(),
});

export const toolchainInfo = z.object({
  id: z.string(),
  family,
  default: z.boolean(),
  /** What is instrumented. Empty for a stock compiler. */
  libraries: strings,
  sourceRoot: z.string().optional(),
  version: z.string(),
  commit: z.string().optional(),
  sizeBytes: z.number().optional(),
  /** What `prepare` found that it cannot do, in sentences. */
  lost: strings.optional(),
  /** Why it cannot be used or rebuilt, and the way out. */
  problem: z.string().optional(),
});

/** One way to get an instrumented compiler on this machine. */
export const setupChoice = z.object({
  family,
  label: z.string(),
  detail: z.string(),
  request: prepareRequest,
  /** What the user has yet to supply. */
  asks: z.enum(['libraries', 'folders']).optional(),
  /** Those to choose from. */
  libraries: strings.optional(),
});

export const exportChoice = z.object({
  format: z.enum(exportFormats),
  label: z.string(),
  detail: z.string(),
  /** Of the exported file, with the dot. */
  extension: z.string(),
});

export const stepDiff = z.object({
  before: z.string(),
  /** The compiler's error output, where the step crashes. */
  after: z.string(),
  /** Lets the editor choose a language. */
  extension: z.string(),
  /** Set where `after` is no code: the step crashes or hangs, or an earlier one does, so that this one never ran. */
  ending: z.enum(['crashes', 'hangs', 'never-ran']).optional(),
});

/** Part of the checkout's LangRef. */
export const langrefSection = z.object({
  /** The word that was asked for. */
  word: z.string(),
  title: z.string(),
  markdown: z.string(),
  /** Absolute. */
  path: z.string(),
  line: z.number(),
});

export const toolCommand = z.object({ program: z.string(), args: strings });

export const debugCommand = z.object({ program: z.string(), args: strings, cwd: z.string() });

export const batchStatuses = ['isolated', 'not-reproduced', 'cannot-judge', 'bad-input', 'error'] as const;

/** Reproducers that probably show the same bug. */
const batchGroup = z.object({
  kind: z.string(),
  summary: z.string(),
  guilty: strings,
  function: z.object({ name: z.string(), path: z.string() }).optional(),
  /** Smallest first. */
  reproducers: z.array(z.object({ path: z.string(), bytes: z.number(), report: z.string() })),
});

export const batchSummary = z.object({
  counts: z.record(z.enum(batchStatuses), z.number()),
  /** Largest first. */
  groups: z.array(batchGroup),
  notIsolated: z.array(z.object({ path: z.string(), status: z.enum(batchStatuses), message: z.string() })),
  /** Why the summary may be incomplete. */
  warnings: strings,
});

export type Family = z.infer<typeof family>;
export type Detection = z.infer<typeof detection>;
export type ToolchainInfo = z.infer<typeof toolchainInfo>;
export type SetupChoice = z.infer<typeof setupChoice>;
export type ExportChoice = z.infer<typeof exportChoice>;
export type StepDiff = z.infer<typeof stepDiff>;
export type LangrefSection = z.infer<typeof langrefSection>;
export type ToolCommand = z.infer<typeof toolCommand>;
export type DebugCommand = z.infer<typeof debugCommand>;
export type BatchGroup = z.infer<typeof batchGroup>;
export type BatchSummary = z.infer<typeof batchSummary>;
