// Parses the text of an LLVM IR module.
import type { Attributes, Block, Global, IrFunction, Module, Parameter, Type } from '../model';
import { extract, extractConvention, extractLinkage, readAttributes, unquoted } from './attributes';
import { readBlocks } from './body';
import { Cursor, lineCounter, Unreadable, type Definitions } from './cursor';
import { readOperand, readTypedOperand } from './operations';
import { readType, startsType } from './types';

/** Reads the text of LLVM 16 to 23. It never fails, and checks nothing: what it cannot read is marked `unread`. */
export function readModule(text: string): Module {
  const definitions = definitionsOf(text);
  const module: Module = {
    text,
    dataLayout: '',
    triple: '',
    functions: new Map(),
    globals: new Map(),
    metadata: new Map(),
    unread: [],
    typeOf: (type) => typeAt(new Cursor(type, definitions)),
  };
  const cursor = new Cursor(text, definitions);
  const lineAt = lineCounter(text);
  while (cursor.token) {
    const { start, token } = cursor;
    try {
      readEntity(cursor, module, lineAt);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      module.unread.push(text.slice(start, endOfLine(text, start)).trim());
      cursor.moveTo(start + token.length);
      cursor.skipLine();
    }
  }
  return module;
}

function readEntity(cursor: Cursor, module: Module, lineAt: (offset: number) => number): void {
  const { token, text } = cursor;
  if (token === 'define' || token === 'declare') {
    const read = readFunction(cursor, lineAt(cursor.start));
    module.functions.set(read.name, read);
  } else if (token[0] === '@') module.globals.set(token, readGlobal(cursor));
  else if (cursor.accept('target')) {
    const key = cursor.take() === 'triple' ? 'triple' : 'dataLayout';
    cursor.expect('=');
    module[key] = unquoted(cursor.take());
  } else if (/^!\d/.test(cursor.take()) && cursor.accept('=')) {
    // Debug information is most of many a file, so it is not split into tokens.
    const end = endOfLine(text, cursor.start);
    module.metadata.set(token, text.slice(cursor.start, end).trim());
    cursor.moveTo(end);
  } else cursor.skipLine();
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

function typeAt(cursor: Cursor): Type {
  try {
    return readType(cursor);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { kind: 'other', text: '?' };
  }
}

function definitionsOf(text: string): Definitions {
  const places = new Map<string, number>();
  for (const match of text.matchAll(/^[ \t]*(?:(%"[^"]*"|%[-\w.$]+) *= *type\b|attributes +(#\d+) *= *\{)/gm)) {
    places.set(match[1] ?? match[2]!, match.index + match[0].length);
  }
  const types = new Map<string, Type>();
  const groups = new Map<string, Attributes>();
  const cursorAt = (name: string) => new Cursor(text, definitions, places.get(name) ?? text.length);
  const definitions: Definitions = {
    namedType(name) {
      if (!types.has(name)) {
        // It stays opaque while it is read, in case it mentions itself.
        types.set(name, { kind: 'other', text: name });
        types.set(name, { ...typeAt(cursorAt(name)), text: name });
      }
      return types.get(name)!;
    },
    attributeGroup(name) {
      if (!groups.has(name)) {
        groups.set(name, new Map());
        groups.set(name, readAttributes(cursorAt(name)));
      }
      return groups.get(name)!;
    },
  };
  return definitions;
}

function readGlobal(cursor: Cursor): Global {
  const { start } = cursor;
  const name = cursor.take();
  cursor.expect('=');
  const isKind = (word: string): word is Global['kind'] => /^(global|constant|alias|ifunc)$/.test(word);
  const attributes = readAttributes(cursor, isKind);
  const declared = attributes.has('external') || attributes.has('extern_weak');
  const kind = cursor.take();
  if (!isKind(kind)) throw new Unreadable();
  const type = readType(cursor);
  let initializer: Global['initializer'];
  if (cursor.accept(',') && (kind === 'alias' || kind === 'ifunc')) {
    initializer = startsType(cursor.token) ? readTypedOperand(cursor) : readOperand(cursor, type);
  } else if (!declared) initializer = readOperand(cursor, type);
  let align: number | undefined;
  const metadataKinds: string[] = [];
  while (cursor.token && !cursor.startsLine) {
    if (cursor.accept('align')) align = cursor.number();
    else skipNotingKind(cursor, metadataKinds);
  }
  const [end, linkage] = [cursor.previousEnd, extractLinkage(attributes)];
  const text = cursor.text.slice(start, end);
  return { name, kind, linkage, attributes, metadataKinds, type, initializer, align, start, end, text };
}

function skipNotingKind(cursor: Cursor, kinds: string[]): void {
  if (/^![a-zA-Z]/.test(cursor.token) && cursor.peek()[0] === '!') kinds.push(cursor.token.slice(1));
  cursor.skip();
}

function readFunction(cursor: Cursor, line: number): IrFunction {
  const { start, text } = cursor;
  const defined = cursor.take() === 'define';
  const metadataKinds: string[] = [];
  while (cursor.token[0] === '!') skipNotingKind(cursor, metadataKinds);
  const resultAttributes = readAttributes(cursor, startsType);
  const [linkage, convention] = [extractLinkage(resultAttributes), extractConvention(resultAttributes)];
  extract(resultAttributes, /^(dso_\w+|default|hidden|protected|dll(im|ex)port)$/);
  const result = readType(cursor);
  const name = cursor.take();
  cursor.expect('(');
  let [variadic, nextNumber] = [false, 0];
  const readParameter = (): Parameter[] => {
    if ((variadic = cursor.accept('...'))) return [];
    const [type, attributes] = [readType(cursor), readAttributes(cursor)];
    const name = cursor.token[0] === '%' ? cursor.take() : `%${nextNumber}`;
    if (/^%\d+$/.test(name)) nextNumber = Number(name.slice(1)) + 1;
    return [{ name, type, attributes }];
  };
  const parameters = cursor.list(')', readParameter).flat();
  const attributes = readAttributes(cursor, (word) =>
    defined ? /^(personality|prefix|prologue)$/.test(word) : cursor.startsLine,
  );

  let bodyStart = 0;
  if (defined) {
    while (!cursor.accept('{')) {
      if (/^(personality|prefix|prologue)$/.test(cursor.token)) {
        attributes.set(cursor.take(), '');
        readTypedOperand(cursor);
      } else if (cursor.accept('!')) cursor.skip();
      else skipNotingKind(cursor, metadataKinds);
    }
    bodyStart = cursor.previousEnd;
    cursor.moveTo(endOfBody(text, bodyStart));
  }
  const end = cursor.previousEnd;
  let blocks: Block[] | undefined = defined ? undefined : [];
  const body = () => new Cursor(text, cursor.definitions, bodyStart, end - 1);
  return {
    ...{ name, line, start, end, text: text.slice(start, end), linkage, convention, defined },
    ...{ result, resultAttributes, parameters, variadic, attributes, metadataKinds },
    get blocks() {
      return (blocks ??= readBlocks(body(), nextNumber, lineCounter(text, start, line)));
    },
  };
}

function endOfBody(text: string, from: number): number {
  const landmark = /[{}]|"[^"]*"|;.*/g;
  landmark.lastIndex = from;
  for (let depth = 1; depth > 0;) {
    const found = landmark.exec(text)?.[0];
    if (found === undefined) throw new Unreadable();
    depth += Number(found === '{') - Number(found === '}');
  }
  return landmark.lastIndex;
}
