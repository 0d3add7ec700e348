// Queries and edits of IR text that need no parser.
import { isUtf8 } from 'node:buffer';

export const localName = '%[\\w.$-]+';

/** Replaces a value's name in a line, but not longer names that start with it. */
export function renamed(line: string, from: string, to: string): string {
  return line.replace(new RegExp(localName, 'g'), (name) => (name === from ? to : name));
}

/** Values and blocks are numbered as they first appear, so that code which differs only in their names reads alike. */
export function withLocalsNumbered(ir: string): string {
  const numbers = new Map<string, number>();
  const numberOf = (name: string) => numbers.get(name) ?? numbers.set(name, numbers.size).get(name);
  return ir.replace(/%([\w.$-]+|"[^"]*")|^([\w.$-]+|"[^"]*"):|c?"[^"]*"/gm, (text, value?: string, label?: string) =>
    value ? `%${numberOf(value)}` : label ? `${numberOf(label)}:` : text,
  );
}

/** With its type, as in `i1 poison`. */
export const isPoisonConstant = (text: string) => text.endsWith(' poison');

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

/** The opcodes, flags, types, attributes and intrinsics. */
export const keywordsOf = (ir: string) => ir.replace(/"[^"\n]*"|;.*|@llvm\.|[%@!#][-\w.$]+|^[-\w.$]+:/gm, ' ');

export const withoutComments = (ir: string) =>
  ir
    .replace(/^ *;.*\n| +; preds = .*| +; No predecessors!/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n\n}/g, '\n}')
    .trim() + '\n';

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
