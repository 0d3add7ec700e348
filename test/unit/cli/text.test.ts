import { expect, test, vi } from 'vitest';
import { sha256 } from '../../../server/base/storage/cache';
import { printable } from '../../../server/base/text/printable';
import { ProgressLine } from '../../../server/interfaces/cli/progress-line';
import { toJson } from '../../../server/interfaces/cli/terminal';
import { storyText, suspectsText } from '../../../server/interfaces/cli/text/report';
import { temporaryFolder } from '../../support/cli';
import { reportSaying, sampleReport, span } from '../../support/report';

const steering = 'a\x1b[2J\x1b]0;title\x07\r\b\x9b\u202eb';
const control = /[^\P{Cc}\n]|\u202e/u;

const reportText = (report) => `${storyText(report, true)}\n${suspectsText(report, { details: true })}`;

function textWithSource(hashed: string): string {
  const toolchain = {
    ...sampleReport().toolchain,
    sourceRoot: temporaryFolder({ 'a.cpp': 'one\n    two\n      three\nfour\n' }),
  };
  const spans = [span('a.cpp', 2, { endLine: 3, reasons: ['On the stack.'] })];
  return reportText(sampleReport({ toolchain, spans, sourceHashes: { 'a.cpp': sha256(hashed) } }));
}

test('a hot line comes with its source and its reasons', () => {
  expect(textWithSource('one\n    two\n      three\nfour\n')).toMatch(
    /a\.cpp:2 {2}fold\n +2 \| two\n +3 \| {3}three\n +- On the stack\./,
  );
});

test('source that has changed is not shown', () => {
  expect(textWithSource('older')).toMatch(/fold\n +\(edited since the compiler was built\)\n +- On/);
});

test('control characters never reach the terminal, and JSON still holds them', () => {
  expect(printable(reportText(reportSaying(steering)))).not.toMatch(control);
  expect(toJson(steering)).not.toMatch(control);
  expect(JSON.parse(toJson(steering))).toBe(steering);
});

function progressOn(isTTY: boolean): string {
  let written = '';
  const line = new ProgressLine({ isTTY, columns: 40, write: (text) => Boolean((written += text)) });
  line.show({ stage: 'Compiling', detail: 'a\nlong name of a file.cpp', fraction: 0.5 });
  line.show({ stage: 'Linking' });
  line.clear();
  return written;
}

test('progress is one line on a terminal, and a line for each stage in a log', () => {
  vi.stubEnv('TERM', 'xterm');
  expect(progressOn(true).split('\r\x1b[K')).toEqual(['', '[##########----------] Compiling: a lon', 'Linking', '']);
  expect(progressOn(false)).toBe('Compiling: a long name of a file.cpp (50%)\nLinking\n');
});
