// The schema of a report's explanation: what the guilty pass changed, and where it decided to.
import * as z from 'zod';
import { compilerNames, line, sourcePath } from './basics';

/** A line of the compiler. */
const place = {
  path: sourcePath,
  line,
  function: z.string(),
  /** Which of the line's executions matters, from 1, when `replay` runs. */
  hit: z.number().int().positive().optional(),
};

const change = z.looseObject({
  kind: z.enum(['created', 'changed', 'replaced', 'erased']),
  /** As in `after`. One that was replaced or erased is as in `before`. */
  text: z.string(),
  /** What a changed instruction was. */
  was: z.string().optional(),
  /** What took the place of a replaced one, such as `%x` or `i32 0`. */
  by: z.string().optional(),
  /** The function of the compiled code, such as `@main`. */
  function: z.string().optional(),
  /** Lines of `before` and `after`, from 1. */
  beforeLine: line.optional(),
  afterLine: line.optional(),
  /** True for at most three changes, which come first, the likeliest at the head. */
  wrong: z.boolean(),
  /** What is wrong with it, such as "divides by 0". */
  why: z.string().optional(),
  /** Of a wrong change: it brings in poison or undefined behaviour. */
  bringsPoison: z.boolean().optional(),
  /** Innermost first, from the first frame that is not IR plumbing. Empty where it is not known. */
  origin: z.array(z.looseObject(place)),
});

/** A branch of the compiler whose inversion makes the failure disappear. */
const decisiveBranch = z.looseObject({
  ...place,
  /** The condition runs from `line` to here. */
  endLine: line,
  /** The whole condition, on one line. */
  condition: z.string().optional(),
  /** What the condition came to in the execution that matters. */
  was: z.boolean().optional(),
  /** How often the branch runs in all. */
  executions: z.number().optional(),
  /** Of so many regression tests that reach it, how many have another output when it is inverted. */
  tests: z.looseObject({ tried: z.number(), changed: z.number() }).optional(),
});

/** For a failure of the front end. */
const inSource = z.looseObject({
  /** In the reproducer, or in a header. `text` is that line. */
  place: z
    .looseObject({ file: z.string(), line: z.number(), column: z.number(), text: z.string().optional() })
    .optional(),
  /** The compiler's own crash lines, outermost first. */
  doing: z.array(z.string()),
  /** The last errors and warnings before the crash. */
  diagnostics: z.array(z.string()),
  /** Absent where it is not known. */
  isValid: z.boolean().optional(),
  because: z.string(),
});

/** Where the compiler first believed or built something false, or that no such place was found. */
const finding = z.looseObject({
  kind: z.enum([
    'false-answer',
    'true-answers',
    'broken-invariant',
    'held-object',
    'differing-cost',
    'pattern',
    'input',
  ]),
  /** A sentence. */
  text: z.string(),
  /** The lines that it is about, each with what it did there: "asked by". */
  places: z.array(z.looseObject({ ...place, role: z.string() })),
});

/** A function inside a vectoriser, with the VPlan or the SLP tree around its call. It did not return if `after` is absent. */
const transform = z.looseObject({ ...place, before: z.string(), after: z.string().optional() });

const valuesByLine = z.array(z.looseObject({ line, value: z.string() }));

export const explanation = z.looseObject({
  /** One sentence: "loop-unroll makes @main undefined when %b = 0". */
  story: z.string(),
  /** The id of the step that `before` and `after` surround. */
  step: z.number().optional(),
  /** Only the functions that the step changed. Where it crashes, `after` is the code as it stood then, or a comment. */
  before: z.string(),
  after: z.string(),
  /** Of both texts, with the dot. */
  extension: z.string().optional(),
  changes: z.array(change),
  /** The instruction that the crashing code had in hand, where the step did not make or change it. */
  handling: change.pick({ text: true, function: true, beforeLine: true, afterLine: true, origin: true }).optional(),
  /** The counterexample: the function's arguments, and what each instruction came to on either side. */
  values: z
    .looseObject({
      inputs: z.array(z.looseObject({ name: z.string(), value: z.string() })),
      before: valuesByLine,
      after: valuesByLine,
    })
    .optional(),
  /** Where instruction selection is at fault: the few TableGen patterns that name the node or the instruction. */
  patterns: z.array(z.looseObject({ path: sourcePath, line, text: z.string() })).optional(),
  source: inSource.optional(),
  findings: z.array(finding).optional(),
  /** Those that changed the plan or the tree that the vectoriser last had in hand before the failure, oldest first. */
  transforms: z.array(transform).optional(),
  /** Best first. */
  branches: z.array(decisiveBranch).optional(),
  /** The compiler, with `args` and then a file that holds `input`, shows the failure in as few steps as can be. */
  replay: z
    .looseObject({
      compiler: z.enum(compilerNames),
      args: z.array(z.string()),
      input: z.string(),
      /** Present where `input` is the whole module before the step: the whole module after it. */
      output: z.string().optional(),
      extension: z.string(),
    })
    .optional(),
});

export type Explanation = z.infer<typeof explanation>;
export type Finding = z.infer<typeof finding>;
export type Transform = z.infer<typeof transform>;
export type InSource = z.infer<typeof inSource>;
export type Change = z.infer<typeof change>;
export type Origin = Change['origin'];
export type DecisiveBranch = z.infer<typeof decisiveBranch>;
