// Removes from C and C++ what a failure does not need.
import { chunk } from 'lodash-es';
import type { Token } from '../../../base/cpp-source';
import { quickTokensOf } from '../../../base/cpp-source';
import { sha256 } from '../../../base/storage/cache';
import { declarationsIn, depthAfter, endOf, withoutSpans, type Span } from '../../../base/c-declarations';
import { removableParts, runsOfTokens } from './edits';

export interface Minimising {
  stillFails(source: string): Promise<boolean>;
  /** Of `stillFails`. */
  mostTrials?: number;
  /** Whether to go on to single tokens, which mostly brings new errors. */
  toTokens?: boolean;
  onSmaller?(source: string): void;
}

/** Trials start in groups of this size, on any machine, so that the result does not follow the number of cores. */
const trialsAtOnce = 2;

/** Halves, quarters and so on of the declarations. */
function runsOfDeclarations(source: string): Span[][] {
  const all = declarationsIn(source);
  const runs: Span[][] = [];
  for (let size = all.length >> 1; size > 1; size >>= 1) runs.push(...chunk(all, size).reverse());
  return runs;
}

export async function minimise(start: string, { stillFails, mostTrials = Infinity, toTokens, onSmaller }: Minimising) {
  const singly = (find: (source: string) => Span[]) => (source: string) => find(source).map((span) => [span]);
  const passes = [
    runsOfDeclarations,
    singly(removableParts),
    ...(toTokens ? [1, 2, 3].map((length) => singly((source) => runsOfTokens(source, length))) : []),
  ];
  const tried = new Set<string>();
  let best = start;
  const runPass = async (candidates: Span[][]) => {
    const source = best;
    let removed: Span[] = [];
    const isLeft = ({ from, to }: Span) => !removed.some((it) => it.from < to && from < it.to);
    for (let next = 0; next < candidates.length && tried.size < mostTrials;) {
      const group: { spans: Span[]; text: string; after: number }[] = [];
      while (next < candidates.length && group.length < trialsAtOnce) {
        const left = candidates[next++]!.filter(isLeft);
        const spans = [...removed, ...left].sort((a, b) => a.from - b.from);
        const text = left.length > 0 ? withoutSpans(source, spans) : undefined;
        if (text === undefined || tried.has(keyOf(text)) || keyOf(text) === keyOf(best)) continue;
        tried.add(keyOf(text));
        group.push({ spans, text, after: next });
      }
      const taken = group[(await Promise.all(group.map(({ text }) => stillFails(text)))).indexOf(true)];
      if (!taken) continue;
      [best, removed, next] = [taken.text, taken.spans, taken.after];
      onSmaller?.(best);
    }
  };
  for (let before = ''; before !== best;) {
    before = best;
    for (const pass of passes) await runPass(pass(best));
  }
  return best;
}

const keyOf = (source: string) => sha256(source.replace(/[ \t]+/g, ' '));

/** Without comments, empty lines and the gaps that removals leave. */
export function tidied(source: string): string {
  let [text, depth, last] = ['', 0, undefined as Token | undefined];
  for (const token of quickTokensOf(source)) {
    if (depthAfter(token.text) < 0) depth = Math.max(0, depth - 1);
    const isApart = last && endOf(last) < token.at && !/^[,;)\]]$/.test(token.text) && !/^[([]$/.test(last.text);
    const startsLine = last && source.slice(endOf(last), token.at).includes('\n');
    text += (startsLine ? `\n${token.text[0] === '#' ? '' : '  '.repeat(depth)}` : isApart ? ' ' : '') + token.text;
    if (depthAfter(token.text) > 0) depth++;
    last = token;
  }
  return `${text}\n`;
}
