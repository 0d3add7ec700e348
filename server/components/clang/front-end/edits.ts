// Makes small edits of C and C++: the candidates of a reduction, and the neighbours whose coverage is compared.
import { uniqBy } from 'lodash-es';
import type { Witness } from '../../../analysis/stages/types';
import { quickTokensOf, type Token } from '../../../base/cpp-source';
import type { Random } from '../../../base/random';
import { depthAfter, endOf, withoutSpans, type Span } from '../../../base/c-declarations';

/** What can often go without a syntax error, largest first: statements, members, items of a list and bracketed parts. */
export function removableParts(source: string): Span[] {
  const tokens = quickTokensOf(source);
  const spans: Span[] = [];
  const add = (first: number, last: number) =>
    first <= last && spans.push({ from: tokens[first]!.at, to: endOf(tokens[last]!) });
  const open = [{ at: -1, statement: 0, item: 0 }];
  tokens.forEach(({ text }, index) => {
    if (depthAfter(text) > 0 || (text === '<' && closesAngle(tokens, index)))
      return void open.push({ at: index, statement: index + 1, item: index + 1 });
    if (open.length > 1 && (depthAfter(text) < 0 || (text === '>' && tokens[open.at(-1)!.at]!.text === '<'))) {
      const { at, item } = open.pop()!;
      add(at + 1, index - 1);
      add(at, index);
      // With its name, as for `requires (…)` or `template <…>`.
      if (at > 0) add(at - 1, index);
      if (item > at + 1) add(item - 1, index - 1);
    }
    const level = open.at(-1)!;
    if (text === ',') add(level.item, index);
    if (text === '=' || text === ':') add(index, endOfItem(tokens, index));
    if (/^[;}#]/.test(text)) add(text[0] === '#' ? index : level.statement, index);
    if (/^[;#]/.test(text) || (text === '}' && tokens[index + 1]?.text !== ';')) level.statement = index + 1;
    if (/^[,;]/.test(text)) level.item = index + 1;
  });
  return uniqBy(spans, ({ from, to }) => `${from} ${to}`).sort(
    (a, b) => b.to - b.from - (a.to - a.from) || b.from - a.from,
  );
}

const farthest = 200;

function closesAngle(tokens: Token[], index: number): boolean {
  let [angles, depth] = [0, 0];
  for (const { text } of tokens.slice(index, index + farthest)) {
    if ((depth += depthAfter(text)) < 0 || (depth === 0 && text === ';')) break;
    if (depth === 0 && (angles += Number(text === '<') - Number(text === '>')) === 0) return true;
  }
  return false;
}

function endOfItem(tokens: Token[], index: number): number {
  let depth = 0;
  const ends = ({ text }: Token) => (depth += depthAfter(text)) < 0 || (depth === 0 && /^[,;]$/.test(text));
  return index + Math.max(1, tokens.slice(index, index + farthest).findIndex(ends)) - 1;
}

/** Each run of so many tokens, last first. Brackets and semicolons stay, or a syntax error could hide behind the crash. */
export function runsOfTokens(source: string, length: number): Span[] {
  const tokens = quickTokensOf(source);
  return tokens
    .map((_, first) => tokens.slice(first, first + length))
    .filter((run) => run.length === length && run.every(({ text }) => depthAfter(text) === 0 && text !== ';'))
    .map((run) => ({ from: run[0]!.at, to: endOf(run.at(-1)!) }))
    .reverse();
}

export function sourceWitnesses(source: string, count: number, random: Random): Witness[] {
  const isSmall = ({ from, to }: Span) => to - from <= 40;
  const spans = [...runsOfTokens(source, 1), ...removableParts(source).filter(isSmall)];
  const shuffled = spans.map((span) => ({ span, key: random.next() })).sort((a, b) => a.key - b.key);
  return shuffled.slice(0, count).map(({ span }) => ({
    description: `without "${source.slice(span.from, span.to).replace(/\s+/g, ' ')}" on line ${source.slice(0, span.from).split('\n').length}`,
    variant: { input: withoutSpans(source, [span]) },
  }));
}
