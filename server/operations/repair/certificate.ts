// Reads the LLVM APR benchmark's entries, and writes its certificates and submissions.
import * as z from 'zod';
import { errorOf } from '../../base/diagnostics/errors';
import { attempt } from '../../base/storage/files';
import type { Repair } from '.';

/** An entry of the LLVM APR benchmark. Its hints, its issue and its patch are answers, and are dropped here. */
const entrySchema = z.object({
  bug_id: z.string(),
  bug_type: z.string(),
  base_commit: z.string().optional(),
  knowledge_cutoff: z.string().optional(),
  tests: z.array(
    z.object({
      file: z.string().default(''),
      commands: z.array(z.string()),
      tests: z.array(z.object({ test_name: z.string(), test_body: z.string() })),
    }),
  ),
});

/** The fields of the benchmark's `dump()`, and those that its submissions add to each. */
const certificateSchema = z.object({
  bug_id: z.string().optional(),
  bug_type: z.string().optional(),
  wall_time: z.number(),
  knowledge: z.array(z.tuple([z.string(), z.string()])),
  build_count: z.number(),
  build_failure_count: z.number(),
  fast_check_count: z.number(),
  full_check_count: z.number(),
  fast_check_pass: z.boolean(),
  full_check_pass: z.boolean(),
  patch: z.string(),
  log: z.looseObject({ model: z.string() }),
});

export type Entry = z.infer<typeof entrySchema>;
export type Certificate = z.infer<typeof certificateSchema>;

const parsed = <T>(schema: z.ZodType<T>, text: string) => attempt(() => schema.parse(JSON.parse(text)));

/** Undefined for any other input. */
export const entryIn = (text: string) => parsed(entrySchema, text);

/** Each of an entry's tests under each of its commands, as an input of its own. */
export function testsOf({ tests: files }: Entry) {
  return files.flatMap(({ file, commands, tests }) =>
    commands.flatMap((command) =>
      tests.map((test) => ({
        name: `${test.test_name}.json`,
        text: JSON.stringify({ tests: [{ file, commands: [command], tests: [test] }] }),
      })),
    ),
  );
}

export const labelOf = (model: string) => `Made by the language model ${model}, with Faultline. Review it before use.`;

export interface Circumstances {
  model: string;
  /** The model's, as 2024-01-31. */
  knowledgeCutoff?: string;
  entry?: Entry;
  /** From the start of the isolation. */
  seconds: number;
  /** Why the loop ended. */
  ending: string;
  toolchain: { id: string; commit?: string };
}

export function certificateOf({ counts, best, messages }: Repair, circumstances: Circumstances): Certificate {
  const { model, knowledgeCutoff, entry, seconds, ending, toolchain } = circumstances;
  return {
    bug_id: entry?.bug_id,
    bug_type: entry?.bug_type,
    // The benchmark does not count builds and checks.
    wall_time: seconds - counts.checkSeconds,
    knowledge: knowledgeCutoff ? [['base_model', `${knowledgeCutoff}+0000`]] : [],
    build_count: counts.builds,
    build_failure_count: counts.buildFailures,
    fast_check_count: counts.quickChecks,
    full_check_count: counts.fullChecks,
    fast_check_pass: best !== undefined && best.passed !== 'nothing',
    full_check_pass: best?.passed === 'full',
    patch: best?.result.patch ?? '',
    log: { model, label: labelOf(model), ending, toolchain, base_commit: entry?.base_commit, messages },
  };
}

export type Method = Record<'methodName' | 'methodUrl' | 'modelUrl', string>;

/** Joins certificates, given by their files' names, into what the benchmark's leaderboard takes. */
export function submissionOf(files: { name: string; text: string }[], { methodName, methodUrl, modelUrl }: Method) {
  const fixes = files.map(({ name, text }) => {
    const certificate = parsed(certificateSchema, text);
    if (certificate?.bug_id === undefined) throw errorOf('not-a-certificate', { name });
    if (certificate.knowledge.length === 0) throw errorOf('certificate-without-knowledge', { name });
    return certificate;
  });
  const twice = fixes.find((fix, index) => fixes.findIndex(({ bug_id }) => bug_id === fix.bug_id) < index);
  if (twice) throw errorOf('certificate-repeated', { bug: twice.bug_id! });
  const models = [...new Set(fixes.map(({ log }) => log.model))];
  if (models.length > 1) throw errorOf('certificates-of-several-models', { models });
  return {
    method_name: methodName,
    method_url: methodUrl,
    base_model_name: models[0],
    base_model_url: modelUrl,
    with_hint: fixes.some(({ knowledge }) => knowledge.some(([source]) => source.startsWith('hint'))),
    fixes,
  };
}
