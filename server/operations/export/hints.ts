// Exports a ranking as the location hints of the LLVM APR benchmark.
import type { Report } from '../../base/protocol/report';
import { fileOf } from '../../base/text/phrases';
import { unqualified } from '../../toolchain/coverage/function-name';

type LineRange = [first: number, last: number];

/** The `hints` object of an LLVM APR benchmark entry, which repair tools take as the bug's location. */
export interface Hints {
  components: string[];
  bug_location_lineno: Record<string, LineRange[]>;
  bug_location_funcname: Record<string, string[]>;
}

export function toHints({ files, functions, spans }: Report): Hints {
  return {
    components: [...new Set(files.slice(0, 3).map(({ path }) => componentOf(path)))],
    bug_location_lineno: byPath(spans.slice(0, 10), (group) =>
      mergeRanges(group.map((span) => [span.line, span.endLine])),
    ),
    bug_location_funcname: byPath(functions.slice(0, 5), (group) => [
      ...new Set(group.map(({ name }) => unqualified(name))),
    ]),
  };
}

function byPath<T extends { path: string }, R>(items: T[], describe: (group: T[]) => R): Record<string, R> {
  const paths = [...new Set(items.map(({ path }) => path))];
  return Object.fromEntries(paths.map((path) => [path, describe(items.filter((item) => item.path === path))]));
}

function mergeRanges(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const [first, last] of ranges.sort((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

/** A component is a pass or an analysis: its folder where it has one to itself, and otherwise its file. */
function componentOf(path: string): string {
  // llvm/lib/Transforms/InstCombine/InstCombineAddSub.cpp   llvm/lib/IR/Constants.cpp
  const folder = /\/(InstCombine|AggressiveInstCombine|Coroutines|IR|SelectionDAG|GlobalISel)\//.exec(path)?.[1];
  const file = fileOf(path).replace(/\.\w+$/, '');
  return folder ?? (/^(VPlan|VPRecipe|LoopVectoriz)/.test(file) ? 'LoopVectorize' : file);
}
