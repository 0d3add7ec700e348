import type { Random } from '../../base/random';
import type { Witness } from '../../analysis/stages/types';

interface Edit {
  at: number;
  before: string;
  after: string;
}

/** Flags that change what the optimisers may assume or find worth doing, and leave a correct program correct. */
const nearbyFlags = [
  ...['-fwrapv', '-fwrapv-pointer', '-fno-strict-aliasing', '-fno-delete-null-pointer-checks', '-fno-builtin'],
  ...['-fvect-cost-model=unlimited', '-fvect-cost-model=very-cheap', '--param=max-completely-peel-times=0'],
];

const replacements: Record<string, string[]> = {
  ...{ '<': ['<='], '<=': ['<'], '>': ['>='], '>=': ['>'], '==': ['<='], '!=': ['<', '>'] },
  ...{ '+': ['-', '|'], '-': ['+'], '*': ['+'], '/': ['*'], '%': ['&'], '<<': ['>>'], '>>': ['<<'] },
  ...{ '&': ['|'], '|': ['^'], '^': ['|'], '&&': ['&'], '||': ['|'] },
  ...{ '+=': ['|=', '='], '-=': ['+='], '*=': ['+='], '^=': ['+='], '|=': ['^='], '&=': ['|='] },
  ...{ char: ['int'], short: ['int'], int: ['unsigned', 'long', 'short'], long: ['int'] },
  ...{ unsigned: ['signed'], signed: ['unsigned'], float: ['double'], double: ['float'] },
  ...{ static: [''], const: [''], volatile: [''], restrict: [''], __restrict: [''] },
};

// Comments, directives and strings, which are left alone; then words, numbers and operators.
const token =
  /\/\*[^]*?\*\/|\/\/.*|^[ \t]*#(?:\\\n|.)*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w.]+|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?/gm;
//     sum += a[i];      note (x);
const simpleStatement = /^[ \t]+(?!return|break|continue|goto|else)([\w*([][^;{}\n]*[=(][^;{}\n]*);[ \t]*$/gm;
// # 12 "/usr/include/stdio.h" 3 4
const lineMarker = /^# \d+ ".*"(.*)$/gm;

/** Compiles close to the failing one: a few with one more flag, and the rest with one small edit of the source. */
export function nearbyCompiles(source: string, count: number, random: Random): Witness[] {
  const flags = random.shuffled(nearbyFlags).slice(0, Math.floor(count / 4));
  const edits = random.shuffled(editsOf(source)).slice(0, count - flags.length);
  return random.shuffled([
    ...flags.map((flag) => ({ description: `with ${flag}`, variant: { extraArgs: [flag] } })),
    ...edits.map(({ at, before, after }) => ({
      description: `line ${source.slice(0, at).split('\n').length}: "${before}" ${after ? `becomes "${after}"` : 'removed'}`,
      variant: { input: source.slice(0, at) + after + source.slice(at + before.length) },
    })),
  ]);
}

export function editsOf(source: string): Edit[] {
  const edits: Edit[] = [];
  const skipped: [start: number, end: number][] = systemHeaderRanges(source);
  let previous = '';
  for (const { 0: before, index: at } of source.matchAll(token)) {
    if (/^(\/[*/]|\s*#)/.test(before)) skipped.push([at, at + before.length]);
    const rest = source.slice(at + before.length, at + before.length + 40);
    edits.push(...alternatives(before, previous, rest).map((after) => ({ at, before, after })));
    previous = before;
  }
  for (const match of source.matchAll(simpleStatement)) {
    // Two words in a row start a declaration.
    if (/^\w+[\s*]+\w/.test(match[1]!)) continue;
    edits.push({ at: match.index + match[0].indexOf(match[1]!), before: match[1]!, after: '' });
  }
  return edits.filter(({ at }) => !skipped.some(([start, end]) => at >= start && at < end));
}

function alternatives(text: string, previous: string, rest: string): string[] {
  if (/^(0|[1-9]\d{0,8})$/.test(text)) {
    return previous === 'return' ? [] : [Number(text) + 1, Number(text) - 1].filter((n) => n >= 0).map(String);
  }
  // `*` and `&` are mostly about pointers, unless spaces stand on both sides.
  if (/^[*&]$/.test(text) && !rest.startsWith(' ')) return [];
  const isPartOfType = /^(unsigned|signed|long|short)$/.test(previous) || /^\s*(main|long|int)\b/.test(rest);
  if (/^(int|long|short)$/.test(text) && isPartOfType) return [];
  return Object.hasOwn(replacements, text) ? replacements[text]! : [];
}

/** Most of a preprocessed file comes from system headers, whose markers carry the flag 3. */
function systemHeaderRanges(source: string): [start: number, end: number][] {
  const markers = [...source.matchAll(lineMarker)];
  return markers.flatMap((marker, index) =>
    marker[1]!.includes('3') ? [[marker.index, markers[index + 1]?.index ?? source.length] as [number, number]] : [],
  );
}
