// Parses IR types.
import { floatFormats } from '../floats';
import { intType, pointerType, structType, vectorType, voidType, type FloatName, type Type } from '../model';
import { Unreadable, type Cursor } from './cursor';

const otherTypes = /^(label|metadata|token|opaque|ppc_fp128|x86_mmx|x86_amx|target|b\d+)$/;

export function startsType(token: string): boolean {
  return /^(i\d+$|ptr$|void$|[%<[{])/.test(token) || Object.hasOwn(floatFormats, token) || otherTypes.test(token);
}

export function readType(cursor: Cursor): Type {
  let type = readPlainType(cursor);
  for (;;) {
    if (cursor.at('(')) type = { kind: 'function', result: type, text: `${type.text} (${cursor.skip()})` };
    // Typed pointers, as in `i8*`, are still read by LLVM 16.
    else if (cursor.accept('*')) type = pointerType();
    else return type;
  }
}

export function readAddressSpace(cursor: Cursor): number {
  return cursor.accept('addrspace') ? Number(cursor.skip()) : 0;
}

function readPlainType(cursor: Cursor): Type {
  const word = cursor.take();
  if (/^i\d+$/.test(word)) return intType(Number(word.slice(1)));
  if (word === 'ptr') return pointerType(readAddressSpace(cursor));
  if (word === 'void') return voidType;
  if (word[0] === '%') return cursor.definitions.namedType(word);
  if (Object.hasOwn(floatFormats, word)) {
    const name = word as FloatName;
    return { kind: 'float', name, bits: floatFormats[name].bits, text: name };
  }
  if (word === '{') return structType(cursor.list('}', () => readType(cursor)));
  if (word === '<' && cursor.accept('{')) {
    const fields = cursor.list('}', () => readType(cursor));
    cursor.expect('>');
    return structType(fields, true);
  }
  if (word === '<' || word === '[') {
    const scalable = cursor.accept('vscale') && cursor.accept('x');
    const length = cursor.number();
    cursor.expect('x');
    const element = readType(cursor);
    cursor.expect(word === '<' ? '>' : ']');
    if (word === '<') return vectorType(length, element, scalable);
    return { kind: 'array', length, element, text: `[${length} x ${element.text}]` };
  }
  if (!otherTypes.test(word)) throw new Unreadable();
  return { kind: 'other', text: word === 'target' ? `target(${cursor.skip()})` : word };
}
