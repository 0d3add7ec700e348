// Reads GitHub issues and entries of the LLVM APR benchmark in JSON.
import * as z from 'zod';
import { diagnostic } from '../base/diagnostics';
import { errorOf, messageOf } from '../base/diagnostics/errors';
import { commandsInLine } from './commands';
import { normalizeText } from './decode';
import { findingsOf, type Findings } from './findings';
import { languageOfName } from './language';
import { limits } from './limits';

/** An entry also holds the fix and its location. Those are answers, and are not read. */
const entrySchema = z.object({
  base_commit: z.string().nullish(),
  /** The symptom, as the title of an issue would give it. */
  bug_type: z.string().nullish(),
  tests: z
    .array(
      z.object({
        file: z.string().default(''),
        commands: z.array(z.string()).max(limits.commands),
        tests: z.array(z.object({ test_name: z.string(), test_body: z.string() })).min(1),
      }),
    )
    .min(1),
});

const issueSchema = z.object({
  title: z.string().default(''),
  body: z.string(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).default([]),
});

/** Reads an entry of the LLVM APR benchmark, or gives the Markdown of an issue as GitHub's API and `gh` print it. */
export function readJson(text: string, name: string): Findings | string {
  const json = parseOneValue(text, name);
  const issue = issueSchema.safeParse(json).data;
  if (!issue) return readAprEntry(json, name);
  return normalizeText(`# ${issue.title}\nLabels: ${issue.labels.join(', ')}\n\n${issue.body}\n`);
}

function readAprEntry(json: unknown, name: string): Findings {
  const entry = entrySchema.safeParse(json);
  if (!entry.success) {
    const issue = entry.error.issues[0]!;
    if (Object.hasOwn(Object(json), 'schemaVersion')) throw errorOf('json-is-report', { name });
    throw errorOf('json-not-entry', { name, field: issue.path.join('.'), why: issue.message });
  }
  const sources = entry.data.tests.slice(0, limits.candidates).flatMap(({ file, commands, tests }) => {
    const found = commands.flatMap((line, index) =>
      commandsInLine(line, commands.length > 1 ? `command ${index + 1}` : ''),
    );
    if (found.length === 0 && commands.length > 0) {
      const problem = diagnostic('command-runs-no-compiler', { line: commands[0]!.slice(0, 200) });
      found.push({ compiler: 'opt', cxxDriver: false, words: [], inputs: [], origin: '', problem });
    }
    return tests.map((test) => ({
      language: languageOfName(file) ?? 'll',
      content: Buffer.from(normalizeText(test.test_body)),
      origin: `test ${test.test_name}`,
      commands: found,
    }));
  });
  const kind = entry.data.bug_type;
  const claim = kind === 'crash' || kind === 'hang' ? ({ kind } as const) : undefined;
  return findingsOf({ sources, claim, baseCommit: entry.data.base_commit ?? undefined });
}

function parseOneValue(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const lines = text.split('\n').filter((line) => line.trim());
    const isJsonLines = lines.length > 1 && lines.every((line) => line.startsWith('{') && line.trimEnd().endsWith('}'));
    if (isJsonLines) throw errorOf('json-several-entries', { name, count: lines.length });
    throw errorOf('json-invalid', { name, why: messageOf(error) });
  }
}
