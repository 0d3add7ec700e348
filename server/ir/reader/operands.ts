import { floatFormats, floatLiteral } from '../floats';
import type { Operand, OperandValue, Type } from '../model';
import { Unreadable, type Cursor } from './cursor';
import { isExpression, readExpression } from './operations';
import { readType } from './types';

const valueWords =
  /^(true|false|null|none|undef|poison|zeroinitializer|splat|asm|blockaddress|dso_local_equivalent|no_cfi|ptrauth|[usf]0x\w+|c".*)$/s;

/** Whether a word begins a value, and so is no attribute. */
export const startsValue = (word: string) => valueWords.test(word) || isExpression(word);

export const readTypedOperand = (cursor: Cursor) => readOperand(cursor, readType(cursor));

export function readOperand(cursor: Cursor, type: Type): Operand {
  const { start } = cursor;
  const value = type.text === 'metadata' ? skipMetadata(cursor) : readValue(cursor, type);
  return Object.assign(value, { type, start, end: cursor.previousEnd });
}

function skipMetadata(cursor: Cursor): OperandValue {
  while (!cursor.at(',') && !cursor.at(')')) cursor.skip();
  return { kind: 'other', what: 'metadata' };
}

function readValue(cursor: Cursor, type: Type): OperandValue {
  if (isExpression(cursor.token)) return { kind: 'expression', operation: readExpression(cursor) };
  const word = cursor.take();
  const list = (closer: string): OperandValue => ({
    kind: 'list',
    elements: cursor.list(closer, () => readTypedOperand(cursor)),
  });
  if (word[0] === '%') return { kind: 'local', name: word };
  if (word[0] === '@') return { kind: 'global', name: word };
  if (word.startsWith('c"')) return { kind: 'bytes', bytes: bytesOf(word.slice(2, -1)) };
  switch (word) {
    case 'true':
    case 'false':
      return { kind: 'number', bits: word === 'true' ? 1n : 0n };
    case 'null':
    case 'none':
    case 'zeroinitializer':
      return { kind: 'zero' };
    case 'undef':
    case 'poison':
      return { kind: word };
    case '[':
      return list(']');
    case '{':
      return list('}');
    case '<': {
      if (!cursor.accept('{')) return list('>');
      const fields = list('}');
      cursor.expect('>');
      return fields;
    }
    case 'splat': {
      cursor.expect('(');
      const element = readTypedOperand(cursor);
      cursor.expect(')');
      return { kind: 'splat', element };
    }
    case 'asm':
      while (cursor.token && !cursor.at('(')) cursor.take();
      return { kind: 'other', what: 'inline assembly' };
    case 'blockaddress':
    case 'dso_local_equivalent':
    case 'no_cfi':
    case 'ptrauth':
      cursor.skip();
      return { kind: 'other', what: word };
  }
  return readNumber(word.endsWith('nan') && cursor.at('(') ? `${word}(${cursor.skip()})` : word, type);
}

function readNumber(text: string, type: Type): OperandValue {
  if (type.kind === 'other') return { kind: 'other', what: type.text };
  let bits: bigint | undefined;
  if (type.kind === 'float') bits = floatLiteral(text, floatFormats[type.name]);
  else if (type.kind === 'int' && /^(-?\d+|u0x[\dA-Fa-f]+)$/.test(text)) {
    bits = BigInt.asUintN(type.bits, BigInt(text.replace('u', '')));
  }
  if (bits === undefined) throw new Unreadable();
  return { kind: 'number', bits };
}

function bytesOf(escaped: string): Uint8Array {
  const unescaped = Buffer.from(escaped)
    .toString('latin1')
    .replace(/\\(\\|[\dA-Fa-f]{2})/g, (_, code: string) =>
      code === '\\' ? code : String.fromCharCode(parseInt(code, 16)),
    );
  return Buffer.from(unescaped, 'latin1');
}
