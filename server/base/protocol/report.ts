import * as z from 'zod';
import { compilerNames, diagnostics, line, sourcePath } from './basics';
import { confidence } from './confidence';
import { FaultlineError } from '../diagnostics/errors';
import { explanation } from './explanation';
import { wrongRun } from './wrong-run';

export const schemaVersion = 1;

export const families = ['llvm', 'gcc'] as const;
export { compilerNames };
export type CompilerName = (typeof compilerNames)[number];

/** Each is also the file extension that makes a compiler read the language. */
export const languages = ['ll', 'bc', 'mir', 'c', 'cpp', 'i', 'ii'] as const;
export type Language = (typeof languages)[number];

const outcome = z.enum(['fail', 'pass', 'other']);

const judgeKind = z.enum(['crash', 'hang', 'program', 'script', 'refinement']);

const frame = z.looseObject({ function: z.string(), path: sourcePath.optional(), line: line.optional() });

const failure = z.looseObject({
  kind: z.enum(['crash', 'miscompilation', 'hang']),
  /** What tells the failure from a pass. */
  judge: judgeKind.optional(),
  summary: z.string(),
  /** Equal for two failures that are the same failure. */
  signature: z.string(),
  /** For a crash: `assertion`, `unreachable`, `invalid-ir`, `fatal-error` or `signal`. */
  cause: z.string().optional(),
  /** Innermost frame first. */
  stack: z.array(frame),
  /** What the compiler, or the user's test script, printed. */
  output: z.string().optional(),
  expected: z.string().optional(),
  actual: z.string().optional(),
  counterexample: z.string().optional(),
  /** The built-in judge's counterexample, as data. */
  wrongRun: wrongRun.optional(),
  /** What the sandbox denied the program, such as "opening a socket". */
  denied: z.array(z.string()).optional(),
  /** The step after which the failure can first be seen. */
  firstShownAt: z.number().optional(),
});

const step = z.looseObject({
  id: z.number().int(),
  name: z.string(),
  /** The step as the compiler's command line spells it, with parameters. */
  text: z.string(),
  /** The pass managers around the step, outermost first. */
  nesting: z.array(z.string()),
  /** `pending` is only seen while the search runs. `kept` could not be removed, yet is not causal. */
  role: z.enum(['pending', 'pruned', 'kept', 'preparing', 'guilty']),
  causal: z.boolean(),
  without: z.looseObject({ outcome, summary: z.string() }).optional(),
});

const suspect = {
  path: sourcePath,
  score: z.number(),
  /** Ids of the causal steps that run this code. */
  steps: z.array(z.number()),
};
const explained = { ...suspect, line, endLine: line, reasons: z.array(z.string()) };

const span = z.looseObject({
  ...explained,
  function: z.string(),
  /** Where its label and the cursor belong: its branch, or else its most suspect statement. */
  decidingLine: line.optional(),
  /** The whole condition of that branch, on one line. */
  condition: z.string().optional(),
  /** The lines worth colouring: whole conditions and statements, but no brace, comment or counter. */
  heatLines: z.array(line).optional(),
});

const words = z.array(z.string());
const command = z.looseObject({ compiler: z.enum(compilerNames), args: words });

/** Text where it is UTF-8, and only the size where it was too large to keep. */
const storedFile = z.union([
  z.object({ text: z.string() }),
  z.object({ base64: z.string() }),
  z.object({ omittedBytes: z.number() }),
]);

/** With `reproducer` and `command`, all that is needed to see the failure again. */
const storedCase = z.looseObject({
  /** The source's bytes, where they are not those of `reproducer.text`. */
  source: storedFile.optional(),
  /** Where the source lay, which gives the paths in flags their meaning. */
  directory: z.string().optional(),
  /** By their paths from the source's folder. */
  headers: z.record(z.string(), storedFile).optional(),
  /** What the commands call the source, where it came with others in a text of another name. */
  fileName: z.string().optional(),
  otherSources: z
    .array(z.looseObject({ name: z.string(), language: z.enum(languages), file: storedFile, args: words.optional() }))
    .optional(),
  laterStages: z.array(command).optional(),
  reference: words.optional(),
  expectedStdout: storedFile.optional(),
  programArgs: words.optional(),
  stdin: storedFile.optional(),
  aliveArgs: words.optional(),
  anyway: z.boolean().optional(),
  /** The paths in the flags that the sandbox let the compiler read. Only the editor's own history is believed on this. */
  readable: words.optional(),
  /** These two are only named. They run when the user agrees. */
  testScript: z.string().optional(),
  runner: words.optional(),
});

export const reduction = z.looseObject({
  /** Reduced IR that starts with its RUN line. */
  text: z.string(),
  runLine: z.string(),
  /** Present where the text is C or C++. */
  language: z.enum(languages).optional(),
  /** The text is the best that had been found by then. */
  cancelled: z.boolean().optional(),
  passes: words,
  linesBefore: z.number(),
  linesAfter: z.number(),
  notes: words,
  diagnostics: diagnostics.optional(),
});

/** As `prepare` takes them, in `--libraries` and `--backend`. */
const missingCode = z.looseObject({ libraries: words, backend: words });

export const reportSchema = z.looseObject({
  schemaVersion: z.literal(schemaVersion),
  createdAt: z.string(),
  /** False while the search runs and the ranking sharpens. */
  complete: z.boolean(),
  ranker: z.string(),
  seed: z.number(),
  reproducer: z.looseObject({
    name: z.string(),
    language: z.enum(languages),
    /** Base64 for bitcode. */
    text: z.string(),
    /** Which candidate of the input failed, such as "RUN line 2". */
    origin: z.string(),
  }),
  command,
  case: storedCase.optional(),
  reduction: reduction.optional(),
  toolchain: z.looseObject({
    id: z.string(),
    family: z.enum(families),
    version: z.string(),
    libraries: z.array(z.string()),
    sourceRoot: z.string().optional(),
    commit: z.string().optional(),
  }),
  /** Code that may be at fault, and that this prepared toolchain does not instrument. */
  missingCode: missingCode.optional(),
  failure,
  explanation: explanation.optional(),
  confidence: confidence.optional(),
  steps: z.array(step),
  files: z.array(z.looseObject(suspect)),
  functions: z.array(z.looseObject({ ...explained, name: z.string() })),
  spans: z.array(span),
  /** SHA-256 of each ranked file, in hex, as it was when the compiler was built. */
  sourceHashes: z.record(z.string(), z.string()),
  /** Reasons to doubt that the compiler is at fault. Each is among the notes too. */
  warnings: words.optional(),
  notes: z.array(z.string()),
  /** The notes as values, in the same order. */
  diagnostics: diagnostics.optional(),
  stats: z.looseObject({
    compilerRuns: z.number(),
    secondsToSteps: z.number().optional(),
    secondsToFirstHeat: z.number().optional(),
    seconds: z.number(),
  }),
});

export type Report = z.infer<typeof reportSchema>;
export type Failure = z.infer<typeof failure>;
export type JudgeKind = z.infer<typeof judgeKind>;
export type StoredCase = z.infer<typeof storedCase>;
export type StoredFile = z.infer<typeof storedFile>;
export type Reduction = z.infer<typeof reduction>;
export type MissingCode = z.infer<typeof missingCode>;
export type Frame = z.infer<typeof frame>;
export type Step = z.infer<typeof step>;
export type Outcome = z.infer<typeof outcome>;
export type RankedFile = Report['files'][number];
export type RankedFunction = Report['functions'][number];
export type RankedSpan = Report['spans'][number];

/** Steps count from 1 wherever a person reads them. */
export const stepNumber = ({ steps }: Pick<Report, 'steps'>, id: number) =>
  steps.findIndex((step) => step.id === id) + 1;

/** Reads a saved report, which may be damaged or come from anyone. */
export function parseReport(text: string): Report {
  const refuse = (why: string) => new FaultlineError('bad-input', why);
  const again = 'Isolate the reproducer again to make a new one.';
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw refuse(`This report is damaged: it is not valid JSON. ${again}`);
  }
  const version = z.object({ schemaVersion: z.number() }).safeParse(json).data?.schemaVersion;
  if (version === undefined) throw refuse(`This is not a Faultline report: it has no schemaVersion. ${again}`);
  if (version > schemaVersion) {
    throw refuse(`This report has format version ${version}, from a newer Faultline. Update Faultline to open it.`);
  }
  const parsed = reportSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  throw refuse(`This report is damaged at ${issue.path.join('.')}: ${issue.message}. ${again}`);
}
