// The schemas of the operations' requests.
import * as z from 'zod';
import { sourcePath, strings } from './basics';
import { compilerNames, reportSchema } from './report';

export const rankerNames = ['default', 'compscan', 'nodel', 'rand', 'mbfl', 'sbfl', 'odfl'] as const;
export const exportFormats = ['markdown', 'sarif', 'hints'] as const;

function wholeNumber(least: number, most = 2 ** 32 - 1) {
  const error = `Give a whole number from ${least} to ${most}.`;
  return z.int({ error }).min(least).max(most);
}

const oneOf = <const T extends readonly string[]>(names: T) => z.enum(names, `Choose one of ${names.join(', ')}.`);
const names = z.array(z.string().min(1)).min(1, 'Give one name or more, separated by commas.');
const jobs = wholeNumber(1, 4096).optional();

/** A reproducer on disk, or text from the selection or the clipboard. */
export const reproducerSource = z.union([
  z.object({ path: z.string() }),
  z.object({
    text: z.string(),
    name: z.string(),
    /** Where the text stands for bytes that are not UTF-8. */
    encoding: z.enum(['utf8', 'latin1']).optional(),
    /** Makes it the unsaved text of a file there, which finds that file's local headers. */
    directory: z.string().optional(),
  }),
]);

export const reportSource = z.object({
  report: reportSchema,
  /** The user made it here, so its flags, script and runner are their own word. */
  own: z.boolean().optional(),
});

/** What judges IR. */
export const judgeNames = ['auto', 'builtin', 'alive2'] as const;

/** Which tools to run, and how hard. */
export const runOptions = z.object({
  toolchain: z.string().optional(),
  /** Run the tools from before the user's edit to the compiler. */
  baseline: z.boolean().optional(),
  judge: oneOf(judgeNames).optional(),
  aliveTv: z.string().optional(),
  timeoutSeconds: z.number('Give a number of seconds above 0, such as 10 or 0.5.').positive().max(1e6).optional(),
  jobs,
});

/** How to tell a failure from a pass. */
const judgingOptions = z.object({
  reference: strings.optional(),
  expectStdoutFile: z.string().optional(),
  testScript: z.string().optional(),
  aliveArgs: strings.optional(),
  /** A prefix for running the program, such as `qemu-aarch64 -L /usr/aarch64-linux-gnu`. */
  runner: strings.optional(),
  programArgs: strings.optional(),
  stdinFile: z.string().optional(),
  /** Go on, with a warning, where the reproducer itself seems to be at fault. */
  anyway: z.boolean().optional(),
});

export const isolateRequest = z.object({
  source: z.union([reproducerSource, reportSource]),
  /** The paths of further sources, to be linked with `source` into one program. */
  otherSources: z.array(z.string()).optional(),
  compiler: oneOf(compilerNames).optional(),
  /** Where relative paths in `args` and `reference` start. By default, the current folder. */
  flagsFolder: z.string().optional(),
  /** They replace the flags found in the reproducer. */
  args: strings.optional(),
  ranker: z.string().toLowerCase().pipe(oneOf(rankerNames)).optional(),
  /** Trials to spend on evidence. */
  budget: wholeNumber(0).optional(),
  seed: wholeNumber(0).optional(),
  ...runOptions.shape,
  ...judgingOptions.shape,
});

const shellCommand = z.string().trim().min(1, 'Give a shell command, such as "make".');

export const projectRequest = isolateRequest
  .pick({
    compiler: true,
    args: true,
    ranker: true,
    budget: true,
    seed: true,
    reference: true,
    anyway: true,
    aliveArgs: true,
  })
  .extend({
    ...runOptions.shape,
    directory: z.string(),
    /** Both run in a private copy of the folder. The check exits with 0 when the program is right. */
    build: shellCommand,
    check: shellCommand,
  });

export const reduceRequest = isolateRequest.extend({
  /** Reduce C or C++ as it is, with C-Vise, even where it could be made into IR. */
  keepSource: z.boolean().optional(),
});

/** A public header would have much of LLVM rebuilt. */
export const patchablePath = z.string().regex(/^llvm\/lib(\/\w[\w.+-]*)+\.(cpp|h)$/);

export const checkFixRequest = isolateRequest.extend({
  /** Whether to run the regression tests that reach the edit too. */
  lit: z.boolean(),
  /** The user's word that the failing assertion was the fault, so that the edit may change it. */
  assertionWasWrong: z.boolean().optional(),
  /** The new texts of some sources, to check in place of the edits on disk. The checkout stays as it is. */
  patched: z.record(patchablePath, z.string()).optional(),
  /** Variants of the reproducer to try on the edited compiler. By default 120 with `lit`, and otherwise none. */
  variants: wholeNumber(0, 100_000).optional(),
});

export const replayRequest = reportSource.extend({ options: runOptions });

/** `path` names the source file whose variables the debugger should show. */
export const debugRequest = replayRequest.extend({ path: sourcePath.optional() });

export const toolRequest = z.object({
  tool: z.string(),
  toolchain: z.string().optional(),
  /** Without the user's edit. */
  baseline: z.boolean().optional(),
});

export const langrefRequest = z.object({
  /** Opcodes, flags, attributes or intrinsics: `udiv`, `nsw`, `@llvm.ctpop.i32`. */
  words: z.array(z.string().min(1).max(200)).min(1).max(50),
  /** The instruction in which they stand, which tells the `nsw` of `add` from that of `trunc`. */
  instruction: z.string().optional(),
  toolchain: z.string().optional(),
});

const shardProblem = 'Give i/n with i from 1 to n, such as 2/8.';
const shardNumber = z.int(shardProblem).min(1).max(99_999);

export const batchRequest = z.object({
  directory: z.string(),
  /** By default a folder in the cache, named after `directory`. */
  resultsDirectory: z.string().optional(),
  /** Part `index` of `count`, from 1. */
  shard: z
    .object({ index: shardNumber, count: shardNumber })
    .refine(({ index, count }) => index <= count, shardProblem)
    .optional(),
  /** Whether to try again those that gave no report before. */
  retry: z.boolean().optional(),
  options: isolateRequest.omit({ source: true, otherSources: true }),
});

export const exportRequest = z.object({ report: reportSchema, format: oneOf(exportFormats) });

export const prepareRequest = z
  .object({
    /** A prepared toolchain to add to, in place of the options that say where one comes from. */
    toolchain: z.string().optional(),
    gcc: z.boolean().optional(),
    source: z.string().optional(),
    build: z.string().optional(),
    /** The prefix of an installed LLVM of the checkout's release, in place of a build. */
    install: z.string().optional(),
    libraries: names.optional(),
    /** The targets to instrument along with the code generator, such as `['X86']`. */
    backend: names.optional(),
    /** Further parts of the checkout to instrument, such as `['clang']`. The middle end is then left as it is. */
    components: names.optional(),
    /** Instruments only the libraries that are named, and leaves each other to the first isolation that needs it. */
    onDemand: z.boolean().optional(),
    yes: z.boolean().optional(),
    jobs,
  })
  .refine(({ source, build }) => !build || source, {
    path: ['build'],
    error: 'It needs --source, the checkout that it was built from.',
  })
  .refine(({ gcc, onDemand }) => !gcc || !onDemand, {
    path: ['onDemand'],
    error: 'GCC is instrumented as a whole. Leave it out.',
  });

export type RankerName = (typeof rankerNames)[number];
export type ExportFormat = (typeof exportFormats)[number];
export type ReproducerSource = z.infer<typeof reproducerSource>;
export type ReportSource = z.infer<typeof reportSource>;
export type RunOptions = z.infer<typeof runOptions>;
export type JudgingOptions = z.infer<typeof judgingOptions>;
export type IsolateRequest = z.infer<typeof isolateRequest>;
export type ProjectRequest = z.infer<typeof projectRequest>;
export type ReduceRequest = z.infer<typeof reduceRequest>;
export type CheckFixRequest = z.infer<typeof checkFixRequest>;
export type PatchedFiles = NonNullable<CheckFixRequest['patched']>;
export type ReplayRequest = z.infer<typeof replayRequest>;
export type DebugRequest = z.infer<typeof debugRequest>;
export type ToolRequest = z.infer<typeof toolRequest>;
export type LangrefRequest = z.infer<typeof langrefRequest>;
export type BatchRequest = z.infer<typeof batchRequest>;
export type Shard = NonNullable<BatchRequest['shard']>;
export type PrepareRequest = z.infer<typeof prepareRequest>;
