// Compares and describes what two runs of a program did.
import { diagnostic, type Diagnostic } from '../../../base/diagnostics';
import { describeEnd, type ProcessResult } from '../../../base/process/runner';
import { excerpt } from '../judge';

/** What a program prints, as Latin-1 so that no byte is lost, and how it ends. Without `end`, any exit status will do. */
export interface Expectation {
  stdout: string;
  end?: string;
}

/** Of a real run, or of one in the interpreter. */
export type Ending = Pick<ProcessResult, 'stdout'> & Partial<ProcessResult>;

export function expectationOf(result: Ending): Expectation {
  return { stdout: result.stdout.toString('latin1'), end: describeEnd(result) };
}

export function matches(result: Ending, { stdout, end }: Expectation): boolean {
  const endsRight = end === undefined ? !result.signal && !result.stopped : describeEnd(result) === end;
  // How much a program prints before it is stopped is chance.
  return endsRight && (result.stopped !== undefined || result.stdout.toString('latin1') === stdout);
}

export function describeDifference(result: Ending, expected: Expectation): string {
  const actual = expectationOf(result);
  if (expected.end === undefined ? result.signal : actual.end !== expected.end) {
    return `The program ${actual.end}${expected.end ? `, while the reference ${expected.end}` : ''}.`;
  }
  const [got, wanted] = [actual.stdout.split('\n'), expected.stdout.split('\n')];
  const differing = got.findIndex((line, index) => line !== wanted[index]);
  const quote = (lines: string[]) => JSON.stringify(asText(lines.at(differing) ?? '').slice(0, 60));
  if (quote(got) === quote(wanted)) return 'The program prints something other than it should.';
  return `The program prints ${quote(got)} instead of ${quote(wanted)}.`;
}

export function transcript({ stdout, end }: Expectation): string {
  return excerpt(asText(stdout)) + (end ? `${/[^\n]$/.test(stdout) ? '\n' : ''}[${end}]` : '');
}

/** Output is compared byte by byte, and shown as UTF-8. */
function asText(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

const invisibleDifferences: [what: string, normalised: (text: string) => string][] = [
  ['the newline at its end', (text) => text.replace(/\n+$/, '')],
  ['a byte order mark', (text) => text.replace(/^\xEF\xBB\xBF/, '')],
  ['its line endings', (text) => text.replaceAll('\r\n', '\n')],
  ['spaces at the ends of its lines', (text) => text.replace(/[ \t]+$/gm, '')],
  ['white space or its encoding', (text) => text.replace(/^(\xEF\xBB\xBF|\xFF\xFE|\xFE\xFF)|\xC2\xA0|[\s\0]/g, '')],
];

/** Says so where two outputs differ only in what a reader cannot see. */
export function invisibleDifference(actual: string, expected: string): Diagnostic | undefined {
  const what = invisibleDifferences.find(([, normalised]) => normalised(actual) === normalised(expected))?.[0];
  if (!what || actual === expected) return undefined;
  let at = 0;
  while (actual[at] === expected[at]) at++;
  const around = (text: string) =>
    JSON.stringify(text.slice(Math.max(0, at - 20), at + 20)).replace(
      /[\x7f-\xff]/g,
      (byte) => `\\x${byte.charCodeAt(0).toString(16)}`,
    );
  return diagnostic('invisible-difference', { what, expected: around(expected), actual: around(actual) });
}

/** An operation that gives a NaN may give it either sign. */
export const differsInNanSigns = (actual: Expectation, expected: Expectation) =>
  actual.end === expected.end && actual.stdout.replace(/-(?=nan)/gi, '') === expected.stdout.replace(/-(?=nan)/gi, '');
