// The one reader of C and C++ text: tokens from tree-sitter, and a quick way to blank out comments and literals.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as TreeSitter from 'web-tree-sitter';

/** A word, a literal, an operator or a whole preprocessor directive. Comments are not tokens. */
export interface Token {
  text: string;
  /** The offset in the source. */
  at: number;
  /** From 1. */
  line: number;
}

let parser: Promise<TreeSitter.Parser> | undefined;

async function loadParser(): Promise<TreeSitter.Parser> {
  const load = createRequire(__filename);
  // The build copies these files next to the bundle. Tests and benchmarks take them from their packages.
  const locate = (file: string, specifier: string) =>
    existsSync(join(__dirname, file)) ? join(__dirname, file) : load.resolve(specifier);
  const { Language, Parser }: typeof TreeSitter = load(locate('web-tree-sitter.cjs', 'web-tree-sitter'));
  await Parser.init();
  const grammar = await Language.load(locate('tree-sitter-cpp.wasm', 'tree-sitter-cpp/tree-sitter-cpp.wasm'));
  return new Parser().setLanguage(grammar);
}

/** Only the tree's leaves are used, as macros that are not expanded leave errors in the structure above them. */
export async function tokensOf(source: string): Promise<Token[]> {
  const tree = (await (parser ??= loadParser())).parse(source)!;
  const cursor = tree.walk();
  const tokens: Token[] = [];
  const directive = /#(?:\\\r?\n|.)*/y;
  let end = 0;
  for (let hasMore = true; hasMore;) {
    const type = cursor.nodeType;
    if (!/^(raw_string|string|char)_literal$/.test(type) && cursor.gotoFirstChild()) continue;
    const leaf = cursor.nodeText;
    const at = (directive.lastIndex = cursor.startIndex);
    if (type !== 'comment' && at >= end && leaf.trim()) {
      const text = directive.exec(source)?.[0] ?? leaf;
      const line = cursor.startPosition.row + 1;
      // The grammar takes a sign for a part of the number.
      const signs = Number(type === 'number_literal' && /^[-+]/.test(text));
      if (signs) tokens.push({ text: text[0]!, at, line });
      tokens.push({ text: text.slice(signs), at: at + signs, line });
      end = at + text.length;
    }
    while (hasMore && !cursor.gotoNextSibling()) hasMore = cursor.gotoParent();
  }
  cursor.delete();
  tree.delete();
  return tokens;
}

// Every isolation reads dozens of the compiler's files, and parsing a long one takes a hundred times as long as this.
const literalOrComment = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\/\/.*|\/\*[^]*?\*\//g;

/** Every line keeps its number. */
export const withoutComments = (source: string) =>
  source.replace(literalOrComment, (found) => (found[0] === '/' ? found.replace(/.+/g, '') : found));

/** For text without comments. Every character keeps its column, and no bracket is left inside a literal. */
export const withLiteralsMasked = (text: string) => text.replace(literalOrComment, (found) => '"'.repeat(found.length));

const anyToken =
  /\/\/(?:\\\r?\n|.)*|\/\*[^]*?(?:\*\/|$(?![^]))|(^[ \t]*#(?:\\\r?\n|\/\*[^]*?\*\/|.)*|\w*R"([^(\s]{0,16})\([^]*?\)\2"|\w*"(?:\\[^]|[^"\\\n])*"|\.?\d(?:[eEpP][+-]|'\w|[\w.])*|\w*'(?:\\.|[^'\\\n])*'|[\w$\u0080-\uffff]+|\.\.\.|::|->|<=>|&&|\|\||\+\+|--|[-+*/%^&|!=<]=|\S)/gm;

/** For text that is long, or invalid on purpose, where the parser would spend its time on recovery. */
export function quickTokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  let [line, nextBreak] = [1, source.indexOf('\n')];
  for (const { 1: text, index: at } of source.matchAll(anyToken)) {
    for (; nextBreak >= 0 && nextBreak < at; line++) nextBreak = source.indexOf('\n', nextBreak + 1);
    if (text) tokens.push({ text: text.trimStart(), at: at + text.length - text.trimStart().length, line });
  }
  return tokens;
}

/** A function or a class outside all others. */
export interface Definition {
  /** The tokens before its body, and those of the whole. */
  head: Token[];
  tokens: Token[];
}

/** Namespaces and `extern "C"` blocks are looked into. */
export async function definitionsIn(source: string): Promise<Definition[]> {
  const definitions: Definition[] = [];
  let [tokens, head, depth]: [Token[], Token[], number] = [[], [], 0];
  for (const token of await tokensOf(source)) {
    const { text } = token;
    const opensScope = text === '{' && (tokens.some((it) => it.text === 'namespace') || tokens.at(-1)?.text[0] === '"');
    if (depth === 0 && (opensScope || text === ';' || text === '}' || text[0] === '#')) {
      tokens = [];
      continue;
    }
    if (text === '{' && depth++ === 0) head = [...tokens];
    tokens.push(token);
    if (text !== '}' || --depth > 0) continue;
    if (head.at(-1)?.text !== '=') definitions.push({ head, tokens });
    tokens = [];
  }
  return definitions;
}
