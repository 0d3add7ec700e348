// Reads what a bug report says goes wrong.
import { textOf, type Line } from './lines';
import type { Claim } from './types';

const quotes = [
  // opt: Value.cpp:507: void f(): Assertion `New && "null"' failed.   The compiled program's own is no crash.
  /^(?:#|(?=.{0,300}(?:llvm|clang|\b(?:opt|llc|lld)\b))).*?Assertion [`'‘](.{1,1000}?)['’`] failed/im,
  /^Assertion failed: \((.{1,500}?)\), function .{0,200}\.(?:cpp|h)\b/m,
  // The verifier's own complaint comes first, and this after it.
  /(?:LLVM ERROR|error in backend): (Broken (?:module|function) found)/,
  /(?:LLVM ERROR|error in backend): (.{1,200})/,
  /^(.{1,200})\nUNREACHABLE executed/m,
  // Only the driver says which signal ended the compiler proper.
  /internal compiler error: (?!.{0,40}(?:signal terminated |\()program)(.{1,200}?)(?:, at \S+)?$/m,
];
const crashOutput =
  /^[ \t]*(Stack dump:|PLEASE submit a bug|UNREACHABLE executed|\d+\.\s+Program arguments:|\S+: internal compiler error:)/m;
const runningPass =
  /Running pass ["'](?:loop[\w-]*\()?([\w -]{1,80})(?:<[^>\n]*>)?\)?["']|during (?:GIMPLE|RTL|IPA) pass: (\S{1,80})/;

const wrongCode = /miscompil|mis-compil|wrong[ -]code|Transformation doesn't verify/i;
const wrongInTitle = /\b(wrong(ly)?|incorrect(ly)?|unsound|poison)\b/i;
const crashInTitle =
  /\b(assert(ion|s)?|crash(es|ed|ing)?|ICE|segfaults?|segmentation fault|SIGSEGV|unreachable executed)\b/i;
const hangInTitle = /\b(hangs?|hanging|stuck|infinite (loop|recursion)|(never|not|n't) terminates?)\b/i;
/** It may be the compiled program that crashes or hangs. */
const runsProgram =
  /\.\/[\w.-]+\s*($|[;&|])|\ba\.out\b|\blli\b|\b(program|binary|executable|run-?time|generated code)\b(?! (arguments|terminated))/im;

/** A report's title, and then its labels. */
export function headingOf(prose: Line[]): string {
  const head = prose.slice(0, 12).filter(({ text }) => text.trim());
  const named = head.find(({ text }) => /^(title|summary|subject):/i.test(text));
  const title = (named ?? head.find(({ number }) => number <= 2))?.text.slice(0, 500) ?? '';
  const isLabel = ({ text }: Line) => /^\W{0,2}(labels?|keywords|component|product)\W{0,2}:/i.test(text);
  return `${title}\n${textOf(prose.slice(0, 40).filter(isLabel)).slice(0, 1000)}`;
}

// It should print 0.      Expected output: `80 5`
const rightOutput =
  /\b(?:should (?:print|output)|(?:expected|correct) (?:output|result)(?: is)?):?\s+(?:[`"']([^`"'\n]{1,200})[`"']|(-?\d[\da-fx]*)(?![\w-]|\.\d))/i;

/** What a report says goes wrong. Undefined where it does not say, or says two things. */
export function readClaim(prose: Line[]): Claim | undefined {
  const claim = readSymptom(prose);
  const [, quoted, number] = (claim?.kind === 'miscompilation' && rightOutput.exec(textOf(prose))) || [];
  const output = quoted ?? number;
  return output === undefined ? claim : { ...claim!, output };
}

/** A sentence may go on after the message that it quotes. */
function quotedBy(pattern: RegExp, text: string): string | undefined {
  const found = pattern.exec(text);
  if (!found) return undefined;
  const before = text.slice(text.lastIndexOf('\n', found.index) + 1, found.index);
  const closing =
    ['"', '`'].find((mark) => before.split(mark).length % 2 === 0) ?? (/“[^”]*$/.test(before) ? '”' : '\n');
  return found[1]!
    .split(closing)[0]!
    .replace(/\s*(…|\.\.\.)$/, '')
    .trim();
}

function readSymptom(prose: Line[]): Claim | undefined {
  const text = textOf(prose.map((line) => ({ ...line, text: line.text.slice(0, 4000) })));
  const heading = headingOf(prose);
  const quote = quotes.map((pattern) => quotedBy(pattern, text)).find(Boolean);
  if (quote ?? crashOutput.test(text)) {
    if (wrongCode.test(heading)) return undefined;
    // Someone who interrupts a hang gets a stack dump too.
    if (!quote && hangInTitle.test(heading)) return { kind: 'hang' };
    const innermost = text.slice(Math.max(0, text.lastIndexOf('Running pass')));
    const [, llvmPass, gccPass] = runningPass.exec(innermost) ?? [];
    return { kind: 'crash', quote, pass: llvmPass ?? gccPass };
  }
  if (wrongCode.test(text))
    return crashInTitle.test(heading) && !wrongCode.test(heading) ? undefined : { kind: 'miscompilation' };
  const kinds = [
    ...(crashInTitle.test(heading) ? (['crash'] as const) : []),
    ...(hangInTitle.test(heading) ? (['hang'] as const) : []),
    ...(wrongInTitle.test(heading) ? (['miscompilation'] as const) : []),
  ];
  const [kind] = kinds;
  return kind && kinds.length === 1 && (kind === 'miscompilation' || !runsProgram.test(text)) ? { kind } : undefined;
}
