// Writes the result of checking a fix as text.
import upperFirst from 'lodash-es/upperFirst';
import type { Audience } from '../diagnostics/voice';
import type { FixResult, Status } from '../protocol/fixes';
import { counted, section } from './phrases';
import { notesFor } from './report-text';

const shownInBrief = 8;

export const statusWords: Record<Status, string> = {
  right: 'only changed',
  unjudged: 'changed',
  wrong: 'is now wrong',
  invalid: 'is now wrong',
  crashes: 'crashes',
  hangs: 'hangs',
  refused: 'is refused',
};

/** The result of a check by title. Only the editor has room for more than the start of each list and text. */
export function fixSections(result: FixResult, audience: Audience): [title: string, lines: string[]][] {
  const isBrief = audience !== 'editor';
  const { reproducer, witnesses, comparison, variants, lit } = result;
  const list = (items: { line: string; detail?: string }[] = []) => {
    if (!isBrief)
      return items.map(({ line, detail }) => [line, detail?.trimEnd().replace(/^/gm, '  ') ?? []].flat().join('\n'));
    const more = items.length - shownInBrief;
    return [...items.slice(0, shownInBrief).map(({ line }) => line), ...(more > 0 ? [`and ${more} more`] : [])];
  };
  const failing = (inputs?: { description: string; summary: string; text: string }[]) =>
    list(inputs?.map((it) => ({ line: `${it.description}: ${it.summary}`, detail: it.text })));
  const sections: Record<string, (string | false | undefined)[]> = {
    'Changed files': result.changedFiles,
    'Compile errors': result.compileErrors.map((it) => `${it.path}:${it.line}:${it.column}: error: ${it.message}`),
    Objections: list(result.objections?.map(({ message }) => ({ line: `${upperFirst(message)}.` }))),
    [`The reproducer ${reproducer?.passes ? 'passes' : 'does not pass'}`]: [
      reproducer?.before && `Before: ${reproducer.before}`,
      reproducer && `Now: ${reproducer.summary}`,
    ],
    'Its new output': [reproducer?.output && firstLines(reproducer.output, isBrief ? 25 : Infinity)],
    Witnesses: [
      !!witnesses?.total && `${witnesses.stillFailing.length} of ${witnesses.total} still fail`,
      ...failing(witnesses?.stillFailing),
    ],
    'Inputs that were right before': [
      comparison && `${comparison.changed.length} of ${comparison.total} changed`,
      ...list(comparison?.changed.map((it) => ({ line: `${it.name}: ${it.summary}`, detail: it.diff }))),
    ],
    'Variants of the reproducer': [
      variants && `${variants.failing.length} of ${variants.total} fail`,
      ...failing(variants?.failing),
    ],
    'A variant that still fails': [
      isBrief &&
        audience !== 'model' &&
        variants?.failing[0] &&
        firstLines(variants.failing[0].text.replace(/^(;|source_filename).*\n/gm, ''), 25),
    ],
    'Regression tests': [
      lit &&
        `${lit.total} run in ${lit.directories.slice(0, 4).join(', ')}${lit.directories.length > 4 ? ` and ${counted(lit.directories.length - 4, 'other folder')}` : ''}`,
      lit?.leftOut !== undefined &&
        (lit.leftOut
          ? `They are the most relevant of those that run an edited function. ${lit.leftOut} more were left out.`
          : 'They are all the tests that run an edited function.'),
    ],
    'New failures': (lit?.newFailures ?? []).map((name) => {
      const change = lit?.changes?.find((it) => it.name === name);
      const diff = change?.diff && firstLines(change.diff, isBrief ? 20 : Infinity).replace(/^/gm, '  ');
      return change ? [`${name} ${statusWords[change.status]}: ${change.summary}`, diff || []].flat().join('\n') : name;
    }),
    'Failed before the edit too': lit?.failedBefore ?? [],
    'Not run, for want of a tool': lit?.notRun ?? [],
    Notes: notesFor(result, audience).map((note) => `- ${note}`),
  };
  return Object.entries(sections).map(([title, lines]) => [title, lines.flatMap((line) => line || [])]);
}

export function fixSummary(result: FixResult, audience: Audience): string {
  return [result.summary, ...fixSections(result, audience).flatMap((it) => section(...it))].join('\n\n');
}

function firstLines(text: string, count: number): string {
  const lines = text.trim().split('\n');
  return lines.length > count ? [...lines.slice(0, count), '[…]'].join('\n') : lines.join('\n');
}
