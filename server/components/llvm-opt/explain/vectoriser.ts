// Takes a vectoriser's step apart: into the transforms of its VPlan, or into those of its SLP tree.
import { sortBy, uniqBy } from 'lodash-es';
import type { Compiled, Stage } from '../../../analysis/stages/types';
import type { Transform } from '../../../base/protocol/explanation';
import { shorten } from '../../../base/text/phrases';
import type { SourceReader } from '../../../toolchain/coverage/source-text';
import type { TransformCall, TransformRequest } from '../../../toolchain/coverage/transform-log';
import type { CodeMap } from '../../../toolchain/coverage/types';
import type { Found } from './false-answer';

const mostTransforms = 40;
const mostCharacters = 400_000;
const longestHead = 12;

const treeTransforms = /\bBoUpSLP::(buildTree|reorderTopToBottom|reorderBottomToTop|transformNodes)$/;
// static void removeDeadRecipes(VPlan &Plan) {      bool VPlanTransforms::tryAdd(VPlan &Plan) {      void VPlan::execute(
const planTransform = /^(?:static\s+)?(?:void|bool)\s+(?:(?:VPlanTransforms::)?\w+\(\s*VPlan &|VPlan::execute\()/;

function requestFor(pass: string, map: CodeMap, read: SourceReader): TransformRequest | undefined {
  const of = ({ 'loop-vectorize': 'plan', 'slp-vectorizer': 'tree' } as const)[pass];
  if (!of || !map.entryBlocks) return undefined;
  const entries = map.entryBlocks(of === 'tree' ? treeTransforms : /^(VPlanTransforms::|VPlan::)?\w+$/);
  const located = entries.map((block) => ({ block, ...map.locate(block)! }));
  // The later entries of a function are those of its lambdas.
  const own = uniqBy(
    sortBy(
      located.filter(({ path }) => /\/Vectorize\/\w+\.cpp$/.test(path)),
      'line',
    ),
    'function',
  );
  const blocks = own
    .filter(({ path, function: { line } }) => of === 'tree' || planTransform.test(headEndingAt(read(path) ?? [], line)))
    .map(({ block }) => block);
  return blocks.length > 0 ? { of, blocks } : undefined;
}

/** A function's head starts in the first column, and its other lines are indented. */
function headEndingAt(lines: readonly string[], line: number): string {
  const upTo = lines.slice(Math.max(0, line - longestHead), line);
  return upTo.slice(upTo.findLastIndex((text) => /^\w/.test(text))).join('\n');
}

/** The innermost calls that changed the object or never returned. An outer one counts where none within it does. */
function changing(calls: TransformCall[]): TransformCall[] {
  return calls.flatMap((call) => {
    const within = changing(call.inner);
    const { before, after } = call;
    const isOwn = before.text !== undefined && (!after || (after.text !== undefined && after.text !== before.text));
    return within.some((it) => after || !it.after) || !isOwn ? within : [...within, call];
  });
}

/** The calls on the plan or the tree that the pass had in hand at this time. */
export function historyAt(calls: TransformCall[], time: number, startsAnew: (call: TransformCall) => boolean) {
  const earlier = calls.filter(({ start, before }) => start <= time && before.text !== undefined);
  const own = earlier.filter(({ object }) => object === earlier.at(-1)!.object);
  return own.slice(Math.max(0, own.findLastIndex(startsAnew)));
}

/** A plan is invalid for a while as it is built, so only a complaint that lasts from some transform on counts. */
export function lastBreaker(history: TransformCall[]): TransformCall | undefined {
  const lastValid = history.findLast(({ before, after }) => [before.verdict, after?.verdict].includes(true));
  if (!lastValid || typeof lastValid.after?.verdict !== 'string') return undefined;
  return lastBreaker(lastValid.inner) ?? lastValid;
}

export interface InsideVectoriser {
  transforms: Transform[];
  found?: Found;
}

/** `plain` ends with the guilty step. `time` is that of the wrong change, where there is one. */
export async function insideVectoriser(
  stage: Stage,
  pass: string,
  plain: Compiled,
  read: SourceReader,
  time = Infinity,
): Promise<InsideVectoriser | undefined> {
  const { map } = stage.probe!;
  const request = requestFor(pass, map, read);
  if (!request) return undefined;
  const run = await stage.compile({ ...plain.variant, probe: { transforms: request } });
  if (!run.transforms || run.output !== plain.output || run.crash?.signature !== plain.crash?.signature)
    return undefined;
  const placeOf = ({ block }: TransformCall) => {
    const { path, line, name } = map.locate(block)!.function;
    return { path, line, function: name };
  };
  // An address is used again, so a plan or a tree starts where the first one did.
  const [first] = run.transforms;
  const history = historyAt(run.transforms, time, (call) => placeOf(call).function === placeOf(first!).function);
  const transforms = changing(history)
    .slice(-mostTransforms)
    .map((call): Transform => ({ ...placeOf(call), before: call.before.text!, after: call.after?.text }));
  while (transforms.reduce((sum, { before, after = '' }) => sum + before.length + after.length, 0) > mostCharacters)
    transforms.shift();

  const breaker = /verifyVPlanIsValid|broken VPlan/i.test(plain.crash?.signature ?? '') && lastBreaker(history);
  if (!breaker) return { transforms };
  const place = placeOf(breaker);
  const complaint = shorten((breaker.after!.verdict as string).trim().split('\n')[0]!, 100);
  const text = `The VPlan is valid before ${place.function}, and invalid from then on${complaint ? `: ${complaint}` : '.'}`;
  return {
    transforms,
    found: {
      finding: { kind: 'broken-invariant', text, places: [{ ...place, role: 'changed by' }] },
      clues: { breakers: [[{ ...place, block: breaker.block }]] },
    },
  };
}
