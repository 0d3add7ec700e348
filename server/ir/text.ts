import { isUtf8 } from 'node:buffer';

/** An instruction of textual IR, as far as small edits need to know it. */
export interface Instruction {
  /** Index of its line. */
  index: number;
  text: string;
  /** `%sum` */
  result?: string;
  opcode: string;
  /** The result's type, where the line alone tells. */
  type?: string;
  /** Lines of its function's `define` and closing brace. */
  functionStart: number;
  functionEnd: number;
}

const scalar = '(?:i\\d+|ptr|half|bfloat|float|double|x86_fp80|fp128)';
export const firstClassType = `(?:${scalar}|<(?:vscale x )?\\d+ x ${scalar}>)`;
export const localName = '%[\\w.$-]+';

const anyType = new RegExp(`(?<![\\w.%@])${firstClassType}(?![\\w.])`);
const castTarget = new RegExp(` to (${firstClassType})(?:,|$)`);
const typeComesFirst =
  /^(f?(add|sub|mul)|[usf](div|rem)|shl|[la]shr|and|or|xor|fneg|freeze|load|phi|call|insertelement)$/;

export function readInstructions(lines: string[]): Instruction[] {
  const instructions: Instruction[] = [];
  let body: Instruction[] = [];
  let functionStart = -1;
  lines.forEach((text, index) => {
    if (text.startsWith('define ')) [functionStart, body] = [index, []];
    else if (functionStart < 0) return;
    else if (text.startsWith('}')) {
      for (const instruction of body) instructions.push({ ...instruction, functionEnd: index });
      functionStart = -1;
    } else {
      //   %sum = add nsw i32 %a, 1      tail call void @use(i32 %sum)
      const match = /^\s*(?:(%[\w.$-]+) *= *)?(?:(?:must|no)?tail )?([a-z_]+) /.exec(text);
      if (!match || match[2]!.startsWith('uselistorder')) return;
      const [result, opcode] = [match[1], match[2]!];
      const type = result && resultType(opcode, text.slice(match[0].length).trimEnd());
      body.push({ index, text, result, opcode, type, functionStart, functionEnd: index });
    }
  });
  return instructions;
}

function resultType(opcode: string, operands: string): string | undefined {
  const first = anyType.exec(operands.replace(/range\([^)]*\)/, ''))?.[0];
  if (/^[^%@]*[{[]/.test(operands) && opcode !== 'phi' && opcode !== 'getelementptr') return undefined;
  if (typeComesFirst.test(opcode)) return first;
  if (/^[if]cmp$/.test(opcode)) return first?.replace(/\w+(?=>?$)/, 'i1');
  if (opcode === 'select') return anyType.exec(operands.slice(operands.indexOf(', ')))?.[0];
  if (opcode === 'extractelement') return first && /(\w+)>$/.exec(first)?.[1];
  if (opcode === 'getelementptr') return operands.includes('<') ? undefined : 'ptr';
  return castTarget.exec(operands)?.[1];
}

/** Replaces a value's name in a line, but not longer names that start with it. */
export function renamed(line: string, from: string, to: string): string {
  return line.replace(new RegExp(localName, 'g'), (name) => (name === from ? to : name));
}

export const countLines = (ir: string) => ir.split('\n').filter((line) => !/^\s*(;|$)/.test(line)).length;

/** Without the lines that name the file it was read from. */
export const withoutOrigin = (ir: string) => ir.replace(/^(; ModuleID|source_filename) = .*\n/gm, '');

export const definesMain = (ir: string) => /^define [^@\n]*@main\(/m.test(ir);

export const tripleIn = (ir: string) => /^target triple = "([\w.-]+)"/m.exec(ir)?.[1];

export const withoutTriple = (ir: string) => ir.replace(/^target triple = .*\n/m, '');

const targetLines = /^target (triple|datalayout) = .*\n/gm;

/** `ir` with the triple and the data layout of `model`. */
export const withTargetOf = (model: string, ir: string) =>
  (model.match(targetLines) ?? []).join('') + ir.replace(targetLines, '');

export const withoutAliasTypes = (ir: string) => ir.replace(/, !tbaa(\.struct)? !\d+/g, '');

export function withoutParameterAttributes(ir: string, names: readonly string[]): string {
  const attribute = new RegExp(` (${names.join('|')})(?=[ ,)])`, 'g');
  return ir.replace(/^(define |declare | +[^ ;]).*/gm, (line) => line.replace(attribute, ''));
}

export const withoutAttributeGroups = (ir: string) => ir.replace(/^attributes #\d+ = .*\n| #\d+(?=[ ,]|$)/gm, '');

export const withoutUseListOrders = (ir: string) => ir.replace(/^ *uselistorder(_bb)? .*\n/gm, '');

export const withoutDataLayout = (ir: string) => ir.replace(/^target datalayout = .*\n/m, '');

export const withoutComments = (ir: string) =>
  ir
    .replace(/^ *;.*\n| +; preds = .*| +; No predecessors!/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n\n}/g, '\n}')
    .trim() + '\n';

/** How often the IR uses what makes undefined behaviour easy to reach. */
export const countHazards = (ir: string) => ir.match(/(?<![%@\w.])(undef|poison|unreachable)\b/g)?.length ?? 0;

/** IR holds bytes beyond ASCII only in strings, names and comments, where an escape means the same. */
export function irText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => `\\${byte.charCodeAt(0).toString(16)}`);
}

export const hasFloatingPoint = (ir: string) => /\b(half|bfloat|float|double|x86_fp80|fp128)\b/.test(ir);

/** Without what lets an operation round otherwise than it is written. */
export const withStrictFloatingPoint = (ir: string) =>
  ir
    .replace(/^ +[^ ;].*/gm, (line) => line.replace(/ (fast|reassoc|contract|arcp|afn|nsz)(?= )/g, ''))
    .replace(/"(unsafe|no-signed-zeros|approx-func)-fp-math"="true"/g, '"$1-fp-math"="false"')
    .replaceAll('@llvm.fmuladd.', '@llvm.fma.');
