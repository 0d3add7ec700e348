// Splits C and C++ into its top-level declarations, without parsing it: the source is often invalid.
import { quickTokensOf, type Token } from './cpp-source';

export interface Span {
  from: number;
  to: number;
}

export interface Declaration extends Span {
  tokens: Token[];
  /** Where it starts by the line markers, which is how clang names it. The file is absent before the first marker. */
  file?: string;
  line: number;
}

export const endOf = ({ at, text }: Token) => at + text.length;
export const isWord = (text: string) => /^[A-Za-z_$]/.test(text) && !/["']/.test(text);
export const depthAfter = (text: string) => Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));

/** Namespaces are looked into. Their braces, conditional directives and line markers belong to no declaration. */
export function declarationsIn(source: string): Declaration[] {
  const all = quickTokensOf(source);
  const declarations: Declaration[] = [];
  let [tokens, depth, marker, start] = [
    [] as Token[],
    0,
    { shift: 0 } as { file?: string; shift: number },
    { line: 0 } as Pick<Declaration, 'file' | 'line'>,
  ];
  const end = () => {
    if (tokens.length > 0) declarations.push({ ...start, tokens, from: tokens[0]!.at, to: endOf(tokens.at(-1)!) });
    [tokens, depth] = [[], 0];
  };
  all.forEach((token, index) => {
    const { text, line } = token;
    const [, number, file] = /^#\s*(?:line\s+)?(\d+)(?:\s+"(.*?)")?/.exec(text) ?? [];
    if (number) return void (marker = { file: file ?? marker.file, shift: Number(number) - line - 1 });
    if (!tokens.length && (text === '}' || /^#\s*(if|el|endif)/.test(text))) return;
    const opensScope = tokens.slice(0, 2).some((it) => it.text === 'namespace') || tokens.at(-1)?.text[0] === '"';
    if (text === '{' && depth === 0 && opensScope) return void (tokens = []);
    if (!tokens.length) start = { file: marker.file, line: line + marker.shift };
    tokens.push(token);
    depth += depthAfter(text);
    const next = all[index + 1];
    const endsBody = text === '}' && next && next.line > line && /^(?!catch$)([\w#}[]|::)/.test(next.text);
    if (depth <= 0 && (text === ';' || endsBody || tokens[0]!.text[0] === '#')) end();
  });
  end();
  return declarations;
}

/** With blanks in place of these spans, which are in order. All else keeps its offset, its line and its column. */
export function withoutSpans(source: string, spans: readonly Span[]): string {
  let [text, at] = ['', 0];
  for (const { from, to } of spans) {
    const blanks = source.slice(from, to).replace(/^(?!# *(line )?\d).+/gm, (line) => ' '.repeat(line.length));
    text += source.slice(at, from) + blanks;
    at = to;
  }
  return text + source.slice(at);
}

/** The words that it may declare: those before its parameters, body or initialiser, and its enumerators. */
function namesOf({ tokens }: Declaration): string[] {
  const isEnumeration = tokens.slice(0, 3).some(({ text }) => text === 'enum');
  let [depth, angles] = [0, 0];
  return tokens.flatMap(({ text }, index) => {
    depth += depthAfter(text);
    if (depth === 0) angles = Math.max(0, angles + Number(text === '<') - Number(text === '>'));
    const [before, after] = [tokens[index - 1]?.text ?? '', tokens[index + 1]?.text ?? ''];
    const isNamed = depth === 0 && angles === 0 && (/^[({=;:,[]$/.test(after) || /^(struct|class|union)$/.test(before));
    return isWord(text) &&
      (isNamed || isEnumeration) &&
      !/^(__\w+__|noexcept|const|throw|decltype|operator|requires)$/.test(text)
      ? text
      : [];
  });
}

/** The declarations that these seem to need: each that first has a word of theirs, or declares it again. */
export function neededBy(roots: readonly Declaration[], all: readonly Declaration[]): Set<Declaration> {
  const declaring = new Map<string, Declaration[]>();
  for (const declaration of all) {
    for (const name of namesOf(declaration)) declaring.set(name, [...(declaring.get(name) ?? []), declaration]);
  }
  const needed = new Set([
    ...roots,
    ...all.filter(({ tokens }) => /^(#|using$)/.test(tokens[0]!.text) && tokens[2]?.text !== '::'),
  ]);
  for (const { tokens } of needed) {
    for (const { text } of tokens) {
      for (const declaration of declaring.get(text) ?? []) needed.add(declaration);
      declaring.delete(text);
    }
  }
  return needed;
}
