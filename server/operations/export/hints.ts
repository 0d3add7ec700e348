// Exports a ranking as the location hints of the LLVM APR benchmark.
import { groupBy, mapValues, uniq } from 'lodash-es';
import type { Report } from '../../base/protocol/report';
import { fileOf } from '../../base/text/phrases';
import { unqualified } from '../../toolchain/coverage/function-name';

type LineRange = [first: number, last: number];

/** The `hints` object of an LLVM APR benchmark entry, which repair tools take as the bug's location. */
export function toHints({ files, functions, spans }: Report) {
  const rangesOf = (group: Report['spans']) => mergeRanges(group.map((span) => [span.line, span.endLine]));
  const namesOf = (group: Report['functions']) => uniq(group.map(({ name }) => unqualified(name)));
  return {
    components: uniq(files.slice(0, 3).map(({ path }) => componentOf(path))),
    bug_location_lineno: mapValues(groupBy(spans.slice(0, 10), 'path'), rangesOf),
    bug_location_funcname: mapValues(groupBy(functions.slice(0, 5), 'path'), namesOf),
  };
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
