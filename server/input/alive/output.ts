// Finds the source functions in Alive2's output.
import { diagnostic } from '../../base/diagnostics';
import { findingsOf, textSource, type Findings } from '../findings';
import { limits } from '../limits';
import { textOf, type Line } from '../lines';
import { aliveToIr } from './module';
import { Untranslatable } from './operands';

const arrow = /^\s*=>\s*$/;
const startsFunction = /^\s*define .*\{\s*$/;
// declare i32 @g(i32)   @total = global 4 bytes, align 4
const precedesFunction = /^\s*(declare |@\S+ = |target |$)/;
const unnamedBlock = /^\s*#\d+:\s*$/;
const verdict = /^\s*(Transformation (doesn't verify|seems to be correct)|-{40})/;

/** Older versions print any small float in this way, so it is tried both as zero and as such a float. */
const roundedZero = /(?<=[ -])0\.000000(?![\de])/g;
const tinyFloat = '1e-9';

/** Whether the lines hold a function before and after a transformation, as Alive2 prints them. */
export function isAliveOutput(lines: Line[]): boolean {
  const has = (pattern: RegExp) => lines.some(({ text }) => pattern.test(text));
  return (has(arrow) || has(unnamedBlock)) && has(startsFunction);
}

/** Each function before a `=>` is a source. Those after it are the optimiser's output, and are left out. */
export function readAliveOutput(lines: Line[], readRest: (rest: Line[]) => Findings): Findings {
  const parts: Partial<Findings>[] = [];
  const rest: Line[] = [];
  const isDialect = lines.some(({ text }) => verdict.test(text) || unnamedBlock.test(text));
  let isTarget = false;
  for (let index = 0; index < lines.length && parts.length < limits.candidates; index++) {
    const { text } = lines[index]!;
    if (arrow.test(text)) isTarget = true;
    else if (!startsFunction.test(text)) rest.push(...(unnamedBlock.test(text) ? [] : [lines[index]!]));
    else {
      const start = index;
      while (index + 1 < lines.length && lines[index]!.text.trim() !== '}') index++;
      const body = lines.slice(start, index + 1);
      const isSource =
        body.some((line) => unnamedBlock.test(line.text)) ||
        lines.slice(index + 1, index + 4).some((line) => arrow.test(line.text));
      if (isTarget || isSource) {
        const module = [...rest.splice(rest.findLastIndex((line) => !precedesFunction.test(line.text)) + 1), ...body];
        if (!isTarget) parts.push(sourceOf(module.slice(module.findIndex((line) => line.text.trim())), isDialect));
      } else {
        for (const line of body) if (!arrow.test(line.text)) rest.push(line);
      }
      isTarget = false;
    }
  }
  return findingsOf(readRest(rest), ...parts);
}

function sourceOf(module: Line[], isDialect: boolean): Partial<Findings> {
  const place = { line: module[0]!.number };
  // People also write `=>` between two pieces of real IR.
  if (!isDialect)
    return { sources: [textSource(textOf(module), 'll', { origin: `the IR on line ${place.line}`, place })] };
  const origin = `Alive2's output on line ${place.line}`;
  try {
    const sources = [textSource(aliveToIr(module), 'll', { origin, place, note: diagnostic('rebuilt-from-alive') })];
    if (module.some(({ text }) => text.search(roundedZero) >= 0)) {
      const tiny = module.map((line) => ({ ...line, text: line.text.replace(roundedZero, tinyFloat) }));
      const note = diagnostic('rebuilt-from-alive', { zeroAs: tinyFloat });
      sources.push(textSource(aliveToIr(tiny), 'll', { origin, place, note }));
    }
    return { sources };
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    const { number: line, text } = error.line!;
    return { problems: [diagnostic('alive-output-untranslatable', { origin, line, text: text.trim().slice(0, 100) })] };
  }
}
