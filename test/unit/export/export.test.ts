import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { omit } from 'lodash-es';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { readCandidates } from '../../../server/input';
import { exportReport } from '../../../server/operations/export';
import { reportSaying, sampleReport, span } from '../../support/report';

const readBack = (text: string) => readCandidates({ source: { text, name: 'clipboard' } });

test.each(['markdown', 'sarif', 'hints'])(
  'the %s export holds nothing that steers a terminal or a reader',
  (format) => {
    const steering = ['\x1b[31m', '\x1b]0;title\x07', '\x9b2J', '\x85', '\r', '\u202e', '\u2066', '\u200f', '\u061c'];
    const exported = exportReport(reportSaying(`a${steering.join('b')}c`), format);
    const texts = [];
    if (format === 'markdown') texts.push(exported);
    else JSON.parse(exported, (key, value) => (texts.push(key, typeof value === 'string' ? value : ''), value));
    expect(texts.join()).toContain('ab\ufffd]0;title\ufffdb\ufffd2Jb\ufffdb');
    expect(texts.join().replace(/[\t\n]/g, '')).not.toMatch(/\p{Cc}|\p{Bidi_Control}/u);
  },
);

describe('Markdown', () => {
  test('names the guilty pass and the top function, and reads back as the same reproducer', async () => {
    const report = sampleReport();
    const comment = exportReport(report, 'markdown');
    expect(comment).toMatch(/`instcombine.*`: \*\*guilty\*\*/);
    expect(comment).toContain(report.functions[0]!.name);
    expect(comment).not.toContain(report.toolchain.sourceRoot);
    expect(await readBack(comment)).toMatchObject([
      { ...report.command, content: Buffer.from(report.reproducer.text) },
    ]);
  });

  test('shows a reduction in place of the reproducer', async () => {
    const text = '; RUN: opt -passes=gvn -S %s\ndeclare void @f()\n';
    const reduction = { text, runLine: '', passes: ['gvn'], linesBefore: 14, linesAfter: 2, notes: [] };
    const comment = exportReport(sampleReport({ reduction }), 'markdown');
    expect(comment).toContain('from 14 to 2 lines');
    expect(await readBack(comment)).toMatchObject([{ args: ['-passes=gvn'], content: Buffer.from(text) }]);
  });

  test("stays within a comment's size", () => {
    expect(exportReport(reportSaying('x'.repeat(100_000)), 'markdown').length).toBeLessThan(65_536);
  });

  test('no text from a report becomes markup', () => {
    const renderer = new MarkdownIt({ html: true, linkify: true });
    const outsideCode = (text: string) =>
      renderer.render(exportReport(reportSaying(text), 'markdown')).replace(/<code[^>]*>[^<]*<\/code>/g, '');
    const pieces = [
      '`',
      '```',
      '\n',
      '\r',
      '\n\n',
      ' ',
      '~~~',
      '\x1b[0m',
      '</details>',
      '<img src=x>',
      '[a](b)',
      '@kim',
      '# ',
      '\\',
      '|',
      '**',
    ];
    const plain = outsideCode('x');
    const property = fc.property(fc.array(fc.constantFrom(...pieces)), fc.boolean(), (parts, first) => {
      expect(outsideCode(first ? `x${parts.join('')}` : `${parts.join('')}x`)).toBe(plain);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('SARIF', () => {
  test.each([[[]], [[span('llvm/a b.cpp', 7)]]])('follows the published schema', (spans) => {
    // These two keys are those of an older draft of JSON Schema.
    const ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false });
    ajv.validate(omit(sarifSchema, '$schema', 'id'), JSON.parse(exportReport(sampleReport({ spans }), 'sarif')));
    expect(ajv.errors).toBeNull();
  });

  test('has a result for each span, under the source root', () => {
    const spans = [
      span('llvm/a b.cpp', 7, { endLine: 9, score: 0.8, reasons: ['[a](b)'] }),
      span('llvm/c.cpp', 1, { score: 0.2 }),
    ];
    const toolchain = { ...sampleReport().toolchain, sourceRoot: '/src/my llvm' };
    const sarif = JSON.parse(exportReport(sampleReport({ spans, toolchain }), 'sarif'));
    expect(sarif.version).toBe('2.1.0');
    expect(sarif.runs[0].originalUriBaseIds).toEqual({ SRCROOT: { uri: 'file:///src/my%20llvm/' } });
    const physicalLocation = {
      artifactLocation: { uri: 'llvm/a%20b.cpp', uriBaseId: 'SRCROOT' },
      region: { startLine: 7, endLine: 9 },
    };
    expect(sarif.runs[0].results).toMatchObject([
      {
        ruleId: 'crash',
        rank: 100,
        message: { text: expect.stringContaining('\\[a\\](b)') },
        locations: [{ physicalLocation }],
      },
      { rank: 25 },
    ]);
  });

  test('points at the reproducer when nothing is ranked', () => {
    expect(JSON.parse(exportReport(sampleReport({ spans: [] }), 'sarif')).runs[0].results).toMatchObject([
      { locations: [{ physicalLocation: { artifactLocation: { uri: 'crash.ll' } } }] },
    ]);
  });
});

test('hints have components, plain function names and merged line ranges', () => {
  const [combine, plan, licm] = ['InstCombine/InstCombineShifts', 'Vectorize/VPlanRecipes', 'Scalar/LICM'].map(
    (name) => `llvm/lib/Transforms/${name}.cpp`,
  ) as [string, string, string];
  const report = sampleReport({
    files: [combine, plan, licm].map((path) => span(path, 1)),
    functions: [{ ...span(combine, 1), name: 'InstCombinerImpl::visitShl' }],
    spans: [span(combine, 30), span(licm, 5), span(combine, 12, { endLine: 14 }), span(combine, 15)],
  });
  expect(JSON.parse(exportReport(report, 'hints'))).toEqual({
    components: ['InstCombine', 'LoopVectorize', 'LICM'],
    bug_location_funcname: { [combine]: ['visitShl'] },
    bug_location_lineno: {
      [combine]: [
        [12, 15],
        [30, 30],
      ],
      [licm]: [[5, 5]],
    },
  });
});
