import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseReport } from '../../../server/base/protocol/report';
import { sampleReport, span, version1Text } from '../../support/report';

test('a version 1 report opens, and loses nothing', () => {
  const report = parseReport(version1Text);
  expect(report).toMatchObject(JSON.parse(version1Text));
  expect(report.steps.filter(({ role }) => role === 'guilty')).toMatchObject([{ name: 'instcombine', causal: true }]);
});

test('fields from a later release of the same version are kept', () => {
  expect(parseReport(JSON.stringify(sampleReport({ later: 1 })))).toMatchObject({ later: 1 });
});

test.each([
  ['cut short', version1Text.slice(0, 500), /damaged: it is not valid JSON/],
  ['other JSON', '[]', /not a Faultline report/],
  ['newer', '{"schemaVersion": 2}', /version 2, from a newer Faultline/],
  ['without steps', JSON.stringify(sampleReport({ steps: undefined })), /damaged at steps/],
  ['outside the source root', JSON.stringify(sampleReport({ spans: [span('llvm/../../a', 1)] })), /spans\.0\.path/],
])('a report that is %s is refused', (_, text, message) => {
  expect(() => parseReport(text)).toThrow(
    expect.objectContaining({ kind: 'bad-input', message: expect.stringMatching(message) }),
  );
});

test('any value in any field gives a report or a refusal', () => {
  const property = fc.property(fc.constantFrom(...Object.keys(sampleReport())), fc.jsonValue(), (field, value) => {
    try {
      expect(parseReport(JSON.stringify(sampleReport({ [field]: value }))).schemaVersion).toBe(1);
    } catch (error) {
      expect(error).toMatchObject({ kind: 'bad-input' });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
