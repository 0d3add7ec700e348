import { expect, it } from 'vitest';
import { clipped, functionText, numbered, reportText } from '../../../server/base/text/model-text';
import { sampleReport, span } from '../extension/sample-report';

it('clips between lines', () => {
  const lines = Array.from({ length: 100 }, (_, at) => `line number ${at}`);
  const kept = clipped(lines.join('\n'), 200).split('\n');
  expect(kept.filter((line) => !lines.includes(line))).toEqual([expect.stringMatching(/^\[\d+ characters left out/)]);
  expect([kept[0], kept.at(-1)]).toEqual([lines[0], lines[99]]);
});

it('finds a text in a line, and not in its number', () => {
  expect(numbered('a\nb1', 1, 2, { find: '1' })).toEqual(['     2| b1']);
});

it('says how sure the ranking is, and sends a model elsewhere when it is flat', () => {
  const told = (firstFive) => reportText(sampleReport({ confidence: { firstFunction: 0.2, firstFive } }));
  expect(told(0.9)).toContain('90% for the first five');
  expect(told(0.9)).not.toContain('flat');
  expect(told(0.3)).toMatch(/is flat.*not from this list/);
});

it('keeps the reasons for a line apart', () => {
  const suspect = { ...span('a', 1, 1), name: 'fold', reasons: ['one', 'two'] };
  expect(functionText(sampleReport({ spans: [suspect] }), suspect, 'x')).toContain('line 1: one; two');
});
