// Rules that rewrite newer keywords, attributes and literals for older releases of LLVM.
import { isFloatName, portableFloat } from '../float-spelling';
import { wordRule, type Rule } from './rule';

const respelled = (words: RegExp, replacement: (match: RegExpExecArray) => string, change: string) =>
  wordRule(words, replacement, { change, exact: true });
const leftOut = (words: RegExp, what: string, kept: (match: RegExpExecArray) => string = () => '') =>
  wordRule(words, kept, { change: `${what} left out`, exact: false });

/** Each only promises something, so the IR is still defined wherever it was. */
const promises = `samesign nneg disjoint nusw dead_on_unwind writable noext nocreateundeforpoison nodivergencesource
  coro_elide_safe`.split(/\s+/);

export const syntaxRules: Rule[] = [
  wordRule(/captures\([\w ,:]*\)/, ([text]) => (text === 'captures(none)' ? 'nocapture' : text), {
    change: 'captures(none) as nocapture',
    exact: true,
  }),
  leftOut(/captures\([\w ,:]*\)/, 'captures(…)'),
  ...promises.map((word) => leftOut(new RegExp(word), word)),
  leftOut(/dead_on_return(\(\d+\))?/, 'dead_on_return'),
  leftOut(/range\(i\d+ -?\d+, -?\d+\)/, 'range(…)'),
  leftOut(/initializes\((?:\(-?\d+, -?\d+\),? ?)*\)/, 'initializes(…)'),
  leftOut(/(trunc)(?: n[su]w)+/, 'nuw and nsw on trunc', (match) => match[1]!),
  leftOut(/(getelementptr(?: inbounds)?(?: nusw)?) nuw/, 'nuw on getelementptr', (match) => match[1]!),
  ...['fptrunc|fpext', 'sitofp|uitofp'].map((casts) =>
    leftOut(
      new RegExp(`(${casts})(?: (?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc))+`),
      `fast-math flags on ${casts.replace('|', ' and ')}`,
      (match) => match[1]!,
    ),
  ),
  wordRule(/ptrtoaddr/, () => 'ptrtoint', { change: 'ptrtoaddr as ptrtoint', exact: false }),
  wordRule(/memory\([\w ,:]*\)/, ([text]) => widerMemory(text), {
    change: 'newer kinds of memory(…) as any memory',
    exact: false,
  }),
  respelled(/denormal_fpenv\([\w ,:|]*\)/, ([text]) => denormalStrings(text), 'denormal_fpenv as "denormal-fp-math"'),
  respelled(
    /f0x[\dA-Fa-f]+|[+-](?:inf|qnan|s?nan\(0x[\dA-Fa-f]+\))|[+-]?\d+\.\d*(?:[eE][+-]?\d+)?/,
    olderFloat,
    'floating-point constants in hexadecimal',
  ),
  respelled(/splat \([^()]*\)/, spelledOutSplat, 'splat as a list of elements'),
  {
    pattern: /^\s*#dbg_\w+\(.*/g,
    rewrite: () => '',
    change: 'debug records left out',
    exact: false,
  },
];

/** An attribute or a field of debug information that no rule knows. The parser's words tell which it is. */
export function unknownWordRule(from: string, message: string): Rule[] {
  const word = /^[a-z]\w+/.exec(from)?.[0];
  if (word && message.startsWith('unterminated attribute group')) {
    return [leftOut(new RegExp(`${word}(?:\\([^()]*\\))?`), `the attribute ${word}`)];
  }
  if (!word || !message.startsWith('invalid field')) return [];
  const pattern = new RegExp(`, ${word}: [^,()]*|(?<=\\()${word}: [^,()]*(, )?`, 'g');
  return [
    { pattern, rewrite: (line) => line.replace(pattern, ''), change: `the field ${word} left out`, exact: false },
  ];
}

const accesses = ['none', 'read', 'write', 'readwrite'];

/** errno was part of all other memory, and a target's own memory of the inaccessible. */
function widerMemory(text: string): string {
  const given = new Map<string, number>();
  for (const [, kind = '', access] of text.slice('memory('.length).matchAll(/(?:(\w+): ?)?(\w+)/g)) {
    given.set(kind, accesses.indexOf(access!));
  }
  const accessTo = (kind: string) => given.get(kind) ?? given.get('') ?? 0;
  const joined = (kinds: string[]) => accesses[kinds.reduce((all, kind) => all | accessTo(kind), 0)];
  const ofTarget = [...given.keys()].filter((kind) => kind.startsWith('target_mem'));
  if (!given.has('errnomem') && ofTarget.length === 0) return text;
  const [other, inaccessible] = [joined(['', 'errnomem']), joined(['inaccessiblemem', ...ofTarget])];
  return `memory(${other}, argmem: ${joined(['argmem'])}, inaccessiblemem: ${inaccessible})`;
}

// denormal_fpenv(preservesign|dynamic, float: ieee)
function denormalStrings(text: string): string {
  const modes = [...text.slice(text.indexOf('(')).matchAll(/(float: ?)?(\w+)(?:\|(\w+))?/g)];
  const strings = modes.map(([, forFloat, output, input = output]) => {
    const value = `${output},${input}`.replace(/(preserve|positive)/g, '$1-');
    return `"denormal-fp-math${forFloat ? '-f32' : ''}"="${value}"`;
  });
  return strings.join(' ');
}

/** A constant is of the type that was named last before it. */
function olderFloat({ 0: literal, input, index }: RegExpExecArray): string {
  const type =
    input
      .slice(0, index)
      .match(/(?<![%@\w.])(b?float|half|double|fp128|x86_fp80)\b/g)
      ?.at(-1) ?? '';
  return (isFloatName(type) && portableFloat(literal, type)) || literal;
}

function spelledOutSplat({ 0: text, input, index }: RegExpExecArray): string {
  const element = text.slice('splat ('.length, -1);
  const vectors = [...input.slice(0, index).matchAll(/<(vscale x )?(\d{1,4}) x [^<>]+>/g)];
  const [, scalable, count] = vectors.at(-1) ?? [];
  return count && !scalable ? `<${Array<string>(Number(count)).fill(element).join(', ')}>` : text;
}
