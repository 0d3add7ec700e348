import { expect, test } from 'vitest';
import { diagnostic, withNotes } from '../../../server/base/diagnostics';
import { parseReport } from '../../../server/base/protocol/report';
import { exportRequest } from '../../../server/base/protocol/requests';
import { notesFor, reportNotes } from '../../../server/base/text/report-text';
import { version1Text } from '../../support/report';

const first = JSON.parse(version1Text);
const open = (changes = {}) => parseReport(JSON.stringify({ ...first, ...changes }));

test("the first release's report gains the fields that it lacks, once", () => {
  const report = open();
  expect(report).toMatchObject({ case: {}, warnings: [], diagnostics: [], failure: { judge: 'crash' } });
  expect(report.spans[2]).toMatchObject({ decidingLine: 723, heatLines: [723, 724, 725, 726, 727] });
  expect(open(report)).toEqual(report);
});

test('a report inside a request is migrated too', () => {
  expect(exportRequest.parse({ report: first, format: 'sarif' }).report).toEqual(open());
});

test.each([
  ['hang', 'hang', 'hang'],
  ['miscompilation', 'wrong IR', 'refinement'],
  ['miscompilation', 'wrong behaviour', 'program'],
  ['miscompilation', 'test script', 'script'],
])('a %s with the signature "%s" had the %s judge', (kind, signature, judge) => {
  expect(open({ failure: { ...first.failure, kind, signature } }).failure.judge).toBe(judge);
});

test('what a later release stored is kept', () => {
  const stored = {
    case: { reference: ['-O0'] },
    failure: { ...first.failure, judge: 'script' },
    spans: [{ ...first.spans[2], decidingLine: 725, heatLines: [725] }],
  };
  expect(open(stored)).toMatchObject(stored);
});

test('notes that were stored as text become diagnostics', () => {
  const report = open({ warnings: ['Doubt.'], notes: ['Doubt.', 'Fact.'] });
  expect(report.diagnostics.map(({ severity }) => severity)).toEqual(['warning', 'note']);
  expect(reportNotes(report, 'editor')).toEqual({ warnings: ['Doubt.'], notes: ['Fact.'] });
});

test("notes are worded for their reader, unless a diagnostic does not give the note's text", () => {
  const known = diagnostic('langref-missing', { id: 'a' });
  expect(notesFor(withNotes([known]), 'editor')).toEqual([expect.stringContaining('Run "Set Up Toolchain"')]);
  const diagnostics = [{ code: 'unknown' }, { data: {} }, { code: 'not-in-langref' }].map((it) => ({
    ...known,
    ...it,
  }));
  const notes = ['One.', 'Two.', 'Three.', 'Four.'];
  expect(notesFor({ notes, diagnostics }, 'editor')).toEqual(notes);
});
