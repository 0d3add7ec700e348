// Makes small edits of a C or C++ reproducer and its flags, to find similar compiles.
import type { Witness } from '../../analysis/stages/types';
import { tokensOf, type Token } from '../../base/cpp-source';
import type { Random } from '../../base/random';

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

//     sum += a[i];      note (x);
const simpleStatement = /^[ \t]+(?!return|break|continue|goto|else)([\w*([][^;{}\n]*[=(][^;{}\n]*);[ \t]*$/gm;
// # 12 "/usr/include/stdio.h" 3 4
const lineMarker = /^# \d+ ".*"(.*)/;

/** Compiles close to the failing one: a few with one more flag, and the rest with one small edit of the source. */
export async function nearbyCompiles(source: string, count: number, random: Random): Promise<Witness[]> {
  const flags = random.shuffled(nearbyFlags).slice(0, Math.floor(count / 4));
  const edits = random.shuffled(await editsOf(source)).slice(0, count - flags.length);
  return random.shuffled([
    ...flags.map((flag) => ({ description: `with ${flag}`, variant: { extraArgs: [flag] } })),
    ...edits.map(({ at, before, after }) => ({
      description: `line ${source.slice(0, at).split('\n').length}: "${before}" ${after ? `becomes "${after}"` : 'removed'}`,
      variant: { input: source.slice(0, at) + after + source.slice(at + before.length) },
    })),
  ]);
}

export async function editsOf(source: string): Promise<Edit[]> {
  const tokens = outsideSystemHeaders(await tokensOf(source));
  const edits = tokens.flatMap(({ text: before, at }, index) => {
    const rest = source.slice(at + before.length, at + before.length + 40);
    return alternatives(before, tokens[index - 1]?.text ?? '', rest).map((after) => ({ at, before, after }));
  });
  const starts = new Set(tokens.map(({ at }) => at));
  for (const match of source.matchAll(simpleStatement)) {
    const [before, at] = [match[1]!, match.index + match[0].indexOf(match[1]!)];
    // Two words in a row start a declaration.
    if (starts.has(at) && !/^\w+[\s*]+\w/.test(before)) edits.push({ at, before, after: '' });
  }
  return edits;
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
function outsideSystemHeaders(tokens: Token[]): Token[] {
  let isInside = false;
  return tokens.filter(({ text }) => !(isInside = lineMarker.exec(text)?.[1]!.includes('3') ?? isInside));
}
