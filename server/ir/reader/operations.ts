// Parses instructions, operands and constant expressions, which nest in each other.
import { floatFormats, floatLiteral } from '../floats';
import {
  intType,
  memberOf,
  pointerType,
  scalarOf,
  shapedLike,
  structType,
  voidType,
  type Attributes,
  type Operand,
  type OperandValue,
  type Operation,
  type Type,
} from '../model';
import { extractConvention, readAttributes, unquoted } from './attributes';
import { Unreadable, type Cursor } from './cursor';
import { readAddressSpace, readType, startsType } from './types';

const binary = /^(f?(add|sub|mul)|[usf](div|rem)|shl|[la]shr|and|or|xor)$/;
const cast = /^(trunc|[zs]ext|fp(trunc|ext|to[us]i)|[us]itofp|ptrto(int|addr)|inttoptr|bitcast|addrspacecast)$/;
const otherExpression = /^(getelementptr|[if]cmp|select|(extract|insert)element|shufflevector|fneg)$/;
const flag =
  /^(n[us]w|nusw|exact|disjoint|inbounds|inrange|nneg|samesign|nnan|ninf|nsz|arcp|reassoc|afn|contract|fast|volatile|atomic|weak|inalloca|swifterror)$/;
const ordering = /^(syncscope|unordered|monotonic|acquire|release|acq_rel|seq_cst)$/;

const isExpression = (word: string) => binary.test(word) || cast.test(word) || otherExpression.test(word);

/** `add nsw (i64 1, i64 2)` */
function readExpression(cursor: Cursor): Operation {
  const operation = readOpcode(cursor);
  cursor.expect('(');
  operation.type = readOperands(cursor, operation, true);
  cursor.expect(')');
  return operation;
}

/** An instruction, from its opcode up to its metadata. */
export function readOperation(cursor: Cursor): Operation {
  const operation = readOpcode(cursor);
  operation.type = readOperands(cursor, operation, false);
  while (ordering.test(cursor.token) && !cursor.startsLine) if (cursor.take() === 'syncscope') cursor.skip();
  while (cursor.at(',') && /^(align|addrspace)$/.test(cursor.peek())) {
    cursor.take();
    if (cursor.accept('align')) operation.align = cursor.number();
    else operation.type = pointerType(readAddressSpace(cursor));
  }
  return operation;
}

function readOpcode(cursor: Cursor): Operation {
  const flags = /^(must|no)?tail$/.test(cursor.token) ? [cursor.take()] : [];
  const opcode = cursor.take();
  while (flag.test(cursor.token)) {
    flags.push(cursor.take());
    if (flags.at(-1) === 'inrange') cursor.skip();
  }
  const predicate = /^([if]cmp|atomicrmw)$/.test(opcode) ? cursor.take() : undefined;
  return { opcode, type: voidType, flags, operands: [], labels: [], predicate };
}

/** Returns the result's type. */
function readOperands(cursor: Cursor, operation: Operation, inExpression: boolean): Type {
  const { opcode, operands, labels } = operation;
  const add = (type = readType(cursor)) => operands[operands.push(readOperand(cursor, type)) - 1]!.type;
  const more = (starts: (token: string) => boolean) => cursor.at(',') && starts(cursor.peek()) && cursor.accept(',');
  const addAll = () => {
    do add();
    while (more(startsType));
    return operands.map((operand) => operand.type);
  };
  const label = () => {
    cursor.expect('label');
    labels.push(cursor.take());
  };

  if (binary.test(opcode) || /^[if]cmp$/.test(opcode)) {
    const type = add();
    cursor.expect(',');
    add(inExpression ? undefined : type);
    return operation.predicate ? shapedLike(type, intType(1)) : type;
  }
  if (cast.test(opcode)) {
    add();
    cursor.expect('to');
    return readType(cursor);
  }
  switch (opcode) {
    case 'fneg':
    case 'freeze':
    case 'insertelement':
      return addAll()[0]!;
    case 'select':
    case 'atomicrmw':
      return known(addAll()[1]);
    case 'cmpxchg':
      return structType([known(addAll()[1]), intType(1)]);
    case 'extractelement':
      return scalarOf(addAll()[0]!);
    case 'shufflevector':
      return shapedLike(known(addAll()[2]), scalarOf(operands[0]!.type));
    case 'extractvalue':
    case 'insertvalue': {
      const whole = addAll()[0]!;
      const indices: number[] = (operation.indices = []);
      while (more((token) => /^\d/.test(token))) indices.push(cursor.number());
      return opcode === 'insertvalue' ? whole : indices.reduce((type, index) => known(memberOf(type, index)), whole);
    }
    case 'getelementptr': {
      operation.elementType = readType(cursor);
      cursor.expect(',');
      const types = addAll();
      return shapedLike(types.find((type) => type.kind === 'vector') ?? types[0]!, scalarOf(types[0]!));
    }
    case 'alloca':
      operation.elementType = readType(cursor);
      if (more(startsType)) add();
      return pointerType();
    case 'load': {
      const type = readType(cursor);
      cursor.expect(',');
      add();
      return type;
    }
    case 'store':
    case 'resume':
      addAll();
      return voidType;
    case 'phi': {
      const type = readType(cursor);
      while (cursor.accept('[')) {
        add(type);
        cursor.expect(',');
        labels.push(cursor.take());
        cursor.expect(']');
        more((token) => token === '[');
      }
      return type;
    }
    case 'ret':
      if (!cursor.accept('void')) add();
      return voidType;
    case 'br':
      if (cursor.at('label')) label();
      else add();
      while (more((token) => token === 'label')) label();
      return voidType;
    case 'switch':
      add();
      cursor.expect(',');
      label();
      cursor.expect('[');
      while (!cursor.accept(']')) {
        add();
        cursor.expect(',');
        label();
      }
      return voidType;
    case 'unreachable':
    case 'fence':
      return voidType;
    case 'call':
      return readCall(cursor, operation);
    case 'invoke': {
      const type = readCall(cursor, operation);
      for (const word of ['to', 'unwind']) {
        cursor.expect(word);
        label();
      }
      return type;
    }
    case 'landingpad': {
      const type = readType(cursor);
      cursor.accept('cleanup');
      while (cursor.accept('catch') || cursor.accept('filter')) add();
      return type;
    }
  }
  throw new Unreadable();
}

function known(type: Type | undefined): Type {
  if (!type) throw new Unreadable();
  return type;
}

function readCall(cursor: Cursor, operation: Operation): Type {
  const resultAttributes = readAttributes(cursor, startsType);
  const convention = extractConvention(resultAttributes);
  const type = readType(cursor);
  const callee = readOperand(cursor, pointerType());
  const argumentAttributes: Attributes[] = [];
  cursor.expect('(');
  operation.operands = cursor.list(')', (): Operand => {
    const type = readType(cursor);
    argumentAttributes.push(readAttributes(cursor, (word) => type.text === 'metadata' || startsValue(word)));
    return readOperand(cursor, type);
  });
  const attributes = readAttributes(cursor, (word) => cursor.startsLine || /^(to|ret|br|unreachable)$/.test(word));
  const readBundle = () => {
    const tag = unquoted(cursor.take());
    cursor.expect('(');
    return { tag, operands: cursor.list(')', () => readTypedOperand(cursor)) };
  };
  const bundles = cursor.accept('[') ? cursor.list(']', readBundle) : [];
  operation.call = { callee, attributes, resultAttributes, argumentAttributes, convention, bundles };
  return type.kind === 'function' ? type.result : type;
}

const valueWords =
  /^(true|false|null|none|undef|poison|zeroinitializer|splat|asm|blockaddress|dso_local_equivalent|no_cfi|ptrauth|[usf]0x\w+|c".*)$/s;

/** Whether a word begins a value, and so is no attribute. */
const startsValue = (word: string) => valueWords.test(word) || isExpression(word);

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
