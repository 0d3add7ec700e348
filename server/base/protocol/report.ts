// The schema of a report, and the parser of saved ones.
import * as z from 'zod';
import { errorOf } from '../diagnostics/errors';
import { compilerNames, diagnostics, line, outcome, sourcePath, strings } from './basics';
import { confidence } from './confidence';
import { explanation } from './explanation';
import { migrateReport } from './migration';
import { passDrivers } from './pass-drivers';
import { wrongRun } from './wrong-run';

export const schemaVersion = 1;

export const families = ['llvm', 'gcc'] as const;
export { compilerNames };
export type CompilerName = (typeof compilerNames)[number];

/** Each is also the file extension that makes a compiler read the language. */
export const languages = [
  'll',
  'bc',
  'mir',
  'c',
  'cpp',
  'i',
  'ii',
  ...passDrivers.map(({ language }) => language),
] as const;
export type Language = (typeof languages)[number];

const judgeKind = z.enum(['crash', 'hang', 'program', 'script', 'refinement', 'machine-code']);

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
  /** How sure it is that the compiler is at fault. Absent where the user went on in spite of a doubt. */
  evidence: z.enum(['confirmed', 'likely']).optional(),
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
  denied: strings.optional(),
  /** The step after which the failure can first be seen. */
  firstShownAt: z.number().optional(),
});

const step = z.looseObject({
  id: z.number().int(),
  name: z.string(),
  /** The step as the compiler's command line spells it, with parameters. */
  text: z.string(),
  /** The pass managers around the step, outermost first. */
  nesting: strings,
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
const explained = { ...suspect, line, endLine: line, reasons: strings };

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

const command = z.looseObject({ compiler: z.enum(compilerNames), args: strings });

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
    .array(z.looseObject({ name: z.string(), language: z.enum(languages), file: storedFile, args: strings.optional() }))
    .optional(),
  laterStages: z.array(command).optional(),
  reference: strings.optional(),
  expectedStdout: storedFile.optional(),
  programArgs: strings.optional(),
  stdin: storedFile.optional(),
  aliveArgs: strings.optional(),
  anyway: z.boolean().optional(),
  /** The paths in the flags that the sandbox let the compiler read. Only the editor's own history is believed on this. */
  readable: strings.optional(),
  /** These two are only named. They run when the user agrees. */
  testScript: z.string().optional(),
  runner: strings.optional(),
});

export const reduction = z.looseObject({
  /** Reduced IR that starts with its RUN line. */
  text: z.string(),
  runLine: z.string(),
  /** Present where the text is C or C++. */
  language: z.enum(languages).optional(),
  /** The text is the best that had been found by then. */
  cancelled: z.boolean().optional(),
  passes: strings,
  linesBefore: z.number(),
  linesAfter: z.number(),
  notes: strings,
  diagnostics: diagnostics.optional(),
});

/** As `prepare` takes them, in `--libraries` and `--backend`. */
const missingCode = z.looseObject({ libraries: strings, backend: strings });

/** What any release has saved. `migrateReport` fills in the fields that only some of them wrote. */
const savedReport = z.looseObject({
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
  /** From `project`: what has to be optimised for its check to fail, and whether `reproducer` fails without the project. */
  project: z.looseObject({ files: strings, functions: strings, standsAlone: z.boolean() }).optional(),
  toolchain: z.looseObject({
    id: z.string(),
    family: z.enum(families),
    version: z.string(),
    libraries: strings,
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
  warnings: strings.optional(),
  notes: strings,
  /** The notes as values, in the same order. */
  diagnostics: diagnostics.optional(),
  stats: z.looseObject({
    compilerRuns: z.number(),
    secondsToSteps: z.number().optional(),
    secondsToFirstHeat: z.number().optional(),
    seconds: z.number(),
  }),
});

export const reportSchema = savedReport.transform(migrateReport);

export type SavedReport = z.infer<typeof savedReport>;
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
/** As a ranker gives it. A report's span always has its deciding line and its heat lines. */
export type RankedSpan = z.infer<typeof span>;
export type ReportSpan = Report['spans'][number];

/** Reads a saved report, which may be damaged or come from anyone. */
export const parseReport = (text: string): Report => migrateReport(parseSavedReport(text));

export function parseSavedReport(text: string): SavedReport {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw errorOf('report-not-json');
  }
  const version = z.object({ schemaVersion: z.number() }).safeParse(json).data?.schemaVersion;
  if (version === undefined) throw errorOf('report-without-version');
  if (version > schemaVersion) throw errorOf('report-too-new', { version });
  const { data, error } = savedReport.safeParse(json);
  if (data) return data;
  throw errorOf('report-field-damaged', { field: error.issues[0]!.path.join('.'), problem: error.issues[0]!.message });
}
