import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conditionAt, statementAt } from '../../../server/analysis/explain/source';
import { placedInSource } from '../../../server/analysis/explain/spans';
import { withoutComments } from '../../../server/base/cpp-source';
import { span } from '../../support/report';

const lines = withoutComments(`void fold() {
  ++NumFolds;
  bool Keep = first(); // if (this) {
  if (isa<Op>(V) &&
      name(V) != ")" /* ( */ &&
      check(V)) {
    Keep &= second();
  } else
    return;
  if (Keep) return;
  return third(V) ||
         fourth(V);
}`).split('\n');

test('any line of a condition gives the whole of it, and its body', () => {
  const text = 'isa<Op>(V) && name(V) != ")" && check(V)';
  for (const line of [4, 5, 6]) {
    expect(conditionAt(lines, line)).toEqual({ line: 4, endLine: 6, text, body: { line: 7, endLine: 7 } });
  }
  expect([3, 7, 11].map((line) => conditionAt(lines, line))).toEqual([undefined, undefined, undefined]);
  expect(conditionAt(lines, 10)).toMatchObject({ text: 'Keep', body: undefined });
  expect(statementAt(lines, 12)).toMatchObject({ line: 11, text: 'return third(V) || fourth(V)' });
});

test('a label goes on the start of the condition, and counters and braces get no heat', () => {
  const place = (fields) => placedInSource(span('a.cpp', 1, { endLine: 8, ...fields }), () => lines);
  expect(place({ decidingLine: 5, heatLines: [2, 5, 8] })).toMatchObject({ decidingLine: 4, heatLines: [4, 5, 6] });
  expect(place({ decidingLine: 2, heatLines: [2, 3] })).toMatchObject({ decidingLine: 3, heatLines: [3] });
});

test('whatever the text, a condition or statement includes its line', () => {
  const token = fc.constantFrom('if (', 'for (', '(', ')', '{', '}', ';', '"', 'a', '\n', '\n');
  fc.assert(
    fc.property(fc.array(token, { maxLength: 40 }), fc.nat(), (tokens, pick) => {
      const text = tokens.join('').split('\n');
      const line = 1 + (pick % text.length);
      const found = conditionAt(text, line) ?? statementAt(text, line);
      return found.line <= line && line <= found.endLine;
    }),
    { seed: 1 },
  );
});

test('an empty body cannot show the value of its condition', () => {
  expect(conditionAt(['if (a && b) {', '', '} else {', '  f();', '}'], 1).body).toBeUndefined();
});
