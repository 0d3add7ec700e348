// Turns the passes that a report mentions into flags to try.
import type { Session } from '../../analysis/session';
import type { Reproducer } from '../../input/types';
import { tripleIn } from '../../ir/text';
import type { Toolchain } from '../../toolchain/types';
import { LlvmTool } from '../llvm/tools';

/** Passes that people, and their classes and files, call by another name than `opt` does. */
const otherNames: [RegExp, string][] = [
  [/^instcombine|^instructioncombining$/, 'instcombine'],
  [/^slp/, 'slp-vectorizer'],
  [/^(lv$|vplan|loopvectori[sz])/, 'loop-vectorize'],
  [/^instructionsimplify$/, 'instsimplify'],
  [/^indvarsimplify$/, 'indvars'],
  [/^(cvp|lvi|lazyvalueinfo|correlatedvaluepropagation)$/, 'correlated-propagation'],
  [/^(lsr|loopstrengthreduc(e|tion))$/, 'loop-reduce'],
  [/^loopfuse$/, 'loop-fusion'],
  [/^memcpyoptimizer$/, 'memcpyopt'],
  [/^deadstoreelimination$/, 'dse'],
  [/^constraintelim$/, 'constraint-elimination'],
  [/^(loop)?unswitch$/, 'simple-loop-unswitch'],
  [/^(loopidiomrecognize|lir)$/, 'loop-idiom'],
  [/^looprotation$/, 'loop-rotate'],
  [/^(tre|tailrecursionelimination)$/, 'tailcallelim'],
  [/^inliner$/, 'inline'],
  [/^argumentpromotion$/, 'argpromotion'],
  [/^deadargumentelimination$/, 'deadargelim'],
  [/^mergefunctions$/, 'mergefunc'],
  [/^lsv$/, 'load-store-vectorizer'],
];
/** These print, check or instrument, or change what a program does on purpose. */
const notOptimisations =
  /^(print|dot-|view-|verify|lint|strip|check|no-op|trigger|invalidate|debugify|internalize|lower|insert-|pgo-|instr[op]|extract)|san\b|sancov/;
/** Alone, these need a parameter to do as they do within a level. */
const asInLevels: Record<string, string> = {
  instcombine: 'no-verify-fixpoint',
  'simple-loop-unswitch': 'nontrivial',
};
/** Whether a vectoriser acts depends on the target's costs, and a report seldom says what its target was. */
const encouragements: Record<string, string[][]> = {
  'slp-vectorizer': [['-slp-threshold=-99999']],
  'loop-vectorize': [['-force-vector-width=4']],
  'vector-combine': [['-mattr=+avx2']],
};
const mostPasses = 4;

const plain = (word: string) => word.toLowerCase().replace(/[^a-z\d]|pass$/g, '');

/** Flags that run, one at a time, the passes that a report's words name. */
export async function namedPassFlags({ leads, content }: Reproducer, toolchain: Toolchain, session: Session) {
  if (!leads?.words.length) return [];
  const { words, triple } = leads;
  const listing = await (await LlvmTool.open('opt', { toolchain, session })).ask('--print-passes');
  const parameters = new Map<string, string>();
  // Function passes with params:
  //   early-cse<memssa>
  for (const [, names] of listing.matchAll(/^(?:Module|CGSCC|Function|Loop\w*) passes.*:\n((?: .*\n)*)/gm)) {
    for (const [, name, list = ''] of names!.matchAll(/^ +([\w-]+)(?:<(.*)>)?$/gm)) parameters.set(name!, list);
  }
  const byPlainName = new Map([...parameters.keys()].map((name) => [plain(name), name]));
  const named = words
    .map(plain)
    .flatMap((word) => byPlainName.get(word) ?? otherNames.find(([names]) => names.test(word))?.[1] ?? []);
  const passes = [...new Set(named)]
    .filter((name) => parameters.has(name) && !notOptimisations.test(name))
    .slice(0, mostPasses);

  const alone = (name: string) => {
    const parameter = asInLevels[name];
    return `-passes=${parameter && parameters.get(name)!.includes(parameter) ? `${name}<${parameter}>` : name}`;
  };
  const target = triple ?? tripleIn(content.toString('latin1'));
  const encouraged = passes.flatMap((name) =>
    (target ? [[]] : [[], ['-mtriple=x86_64-linux-gnu']]).flatMap((on) =>
      (encouragements[name] ? [[], ...encouragements[name]] : [])
        .filter((flags) => on.length + flags.length > 0)
        .filter(([flag]) => !flag?.startsWith('-mattr') || (target ?? on[0])?.includes('x86'))
        .map((flags) => [alone(name), ...on, ...flags]),
    ),
  );
  return [...passes.map((name) => [alone(name)]), ...encouraged];
}
