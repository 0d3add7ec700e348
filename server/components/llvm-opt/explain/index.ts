// Explains a pass of opt.
import { compact } from 'lodash-es';
import { hitsUntil } from '../../../analysis/explain/branches';
import { storyOf } from '../../../analysis/explain/story';
import { firstFailing } from '../../../analysis/search/first-failing';
import type { Focus } from '../../../analysis/search/focus';
import type { Compiled, Explained } from '../../../analysis/stages/types';
import { unfinished } from '../../../analysis/stages/unfinished';
import { diagnostic, type Diagnostic } from '../../../base/diagnostics';
import type { Change } from '../../../base/protocol/explanation';
import { sourceReader, type SourceReader } from '../../../toolchain/coverage/source-text';
import type { OptStage } from '../stage';
import { handledAtCrash, type Blame } from './blame-crash';
import { blameByValues, blameFew } from './blame-values';
import { rejectedByVerifier } from './blame-verifier';
import { brokenInvariant } from './broken-invariant';
import { changesOf, eventOf, mostWrong } from './changes';
import { differingCost } from './differing-cost';
import { itemOf } from './edits';
import { falseAnswer, Found } from './false-answer';
import { heldObject } from './held-object';
import { excerptOf, readListing } from './listing';
import { originOf } from './origin';
import { checkerFor, Refutation, refute, type Checker } from './refutation';
import { iterationOf, lateRewrites } from './repeated-rewrites';
import { beyond, trace, transition, type Trace, type Transition } from './trace';
import { insideVectoriser } from './vectoriser';

/** Explains a pass of `opt`: its changes, who made each, and which is wrong. */
export async function explainIr(stage: OptStage, step: number, focus: Focus): Promise<Explained> {
  const steps = stage.steps.map(({ id }) => id).filter((id) => id <= step);
  const earlier = await stage.compile({ steps: steps.slice(0, -1) });
  const plain =
    focus.judge.waitsForLimit && stage.steps.length === steps.length ? undefined : await stage.compile({ steps });
  const { traced, note } = await traceStep(stage, earlier, plain);
  const givesUp = /converge|fixpoint|iterations/i.test(plain?.crash?.signature ?? '');
  const iteration =
    plain && !givesUp ? undefined : await iterationOf(stage, focus.judge, earlier.output ?? stage.input);
  const late = givesUp && traced && !iteration ? await lateRewrites(stage, traced) : undefined;
  const untraced = async () => {
    const unchecked = plain?.crash && (await stage.compile({ steps, extraArgs: ['-disable-verify'] }));
    const before = earlier.output ?? stage.input;
    const after = plain?.output ?? unchecked?.output;
    return { ...transition(readListing(before), readListing(after ?? before)), isUnfinished: after === undefined };
  };
  const change: Transition & { isUnfinished?: boolean } = iteration ?? traced ?? (await untraced());
  const { before, after, edits } = change;

  const checker = checkerFor(stage);
  const isWrongCode = focus.judge.judgesOutput;
  const refutation = isWrongCode ? await refute(change, checker) : undefined;
  const rejected = plain?.crash ? rejectedByVerifier(change, plain.process.stderr) : [];
  const isInvalid = rejected.length > 0 || plain?.crash?.cause === 'invalid-ir';
  const handled = traced && plain?.crash && !isInvalid && !givesUp ? handledAtCrash(traced) : undefined;
  const handledEdit = edits.find(({ after, event }) => after && after === handled?.item && event?.aspect !== 'placed');
  const narrowed = traced && refutation && (await firstWrongEvent(stage, traced, refutation.again));
  let blames: Blame[] = iteration?.blames ?? late ?? [];
  if (narrowed?.length) blames = narrowed;
  else if (refutation) blames = blameByValues(change, refutation);
  else if (isWrongCode && focus.firstShownAt === step) blames = blameFew(edits);
  else if (isInvalid) blames = rejected;
  else if (handledEdit) blames = [{ edit: handledEdit, why: 'was being handled at the crash' }];

  // 2.	Running pass "instcombine" on function "f"
  const crashing = /on function "(.*)"$/m.exec(plain?.process.stderr ?? '')?.[1];
  const touched = [...edits.map(itemOf), ...(handled ? [handled.item] : [])].map((item) => item.function);
  const names = new Set([...touched, ...(crashing ? [`@${crashing}`] : [])]);
  // A pass on the whole module may crash on a function that it has not changed.
  const isUnplaced = plain?.crash && !isInvalid && !crashing && !handled;
  if (names.size === 0 || isUnplaced) for (const name of before.functions.keys()) names.add(name);
  for (const name of before.functions.keys()) if (!after.functions.has(name)) names.add(name);
  const sides = { before: excerptOf(before, names, after), after: excerptOf(after, names, before) };

  blames = blames.slice(0, mostWrong);
  const changes = changesOf(change, blames, sides);
  if (traced) await addHits(changes, blames, stage, traced);
  const valuesOf = (side: 'before' | 'after') =>
    [...refutation![side]].flatMap(([at, { value }]) => {
      const line = sides[side].lineOf(at);
      return line && value ? [{ line, value }] : [];
    });
  const where = (blames[0] ? itemOf(blames[0].edit) : handled?.item)?.function ?? (crashing && `@${crashing}`);
  const handling = handled && !handledEdit ? handled : undefined;
  const read = stage.probe && sourceReader(stage.setup.toolchain.sourceRoot, stage.probe.map);
  const pass = stage.steps.find(({ id }) => id === step)!.name;
  const wrongAt = plain?.crash && !isInvalid ? undefined : blames[0] && eventOf(blames[0])?.time;
  const [findings, inside] = await Promise.all([
    findingsOf(stage, focus, steps, { traced, plain, refutation, read }),
    read && plain && !plain.process.stopped ? insideVectoriser(stage, pass, plain, read, wrongAt) : undefined,
  ]);
  const found = compact([inside?.found, ...findings]);
  const isAlone = stage.steps.length === 1 && !change.isUnfinished;
  const explanation = {
    story: storyOf(focus, { refutation, function: where, iteration }),
    step,
    before: sides.before.text,
    after: change.isUnfinished
      ? plain
        ? unfinished(plain.process).after
        : '; The step does not finish.\n'
      : sides.after.text,
    extension: '.ll',
    changes,
    handling: handling && {
      text: handling.item.text,
      function: handling.item.function,
      beforeLine: sides.before.lineOf(before.items.get(handling.item.id)?.line ?? 0),
      afterLine: sides.after.lineOf(after.items.get(handling.item.id)?.line ?? 0),
      origin: originOf(handling.frames),
    },
    values: refutation && { inputs: refutation.inputs, before: valuesOf('before'), after: valuesOf('after') },
    findings: found.map(({ finding }) => finding),
    transforms: inside?.transforms,
    replay: { ...stage.replay(), output: isAlone ? after.text : undefined },
  };
  return { explanation, clues: Object.assign({}, ...found.map(({ clues }) => clues)), diagnostics: note ? [note] : [] };
}

async function findingsOf(
  stage: OptStage,
  { judge }: Focus,
  steps: number[],
  {
    traced,
    plain,
    refutation,
    read,
  }: { traced?: Trace; plain?: Compiled; refutation?: Refutation; read?: SourceReader },
): Promise<Found[]> {
  if (refutation) return compact([await falseAnswer(stage, steps, refutation.input)]);
  if (!judge.crash || !traced || !plain || !read) return [];
  const crashed = plain.crash && plain.finalStack().length > 0 ? plain : await stage.compile({ probe: {} });

  return compact(
    await Promise.all([
      brokenInvariant(stage, traced, crashed),
      heldObject(stage, traced, read),
      differingCost(stage, crashed),
    ]),
  );
}

async function traceStep(
  stage: OptStage,
  earlier: Compiled,
  plain: Compiled | undefined,
): Promise<{ traced?: Trace; note?: Diagnostic }> {
  // A stock compiler has a note of its own.
  if (!stage.probe || !plain || plain.process.stopped) return {};
  const traced = await trace(stage, plain);
  if (typeof traced === 'string') return { note: diagnostic('no-origins', { why: traced }) };
  if (earlier.variant.steps!.length === 0) return { traced };
  const shorter = await trace(stage, earlier);
  const own = typeof shorter === 'string' ? undefined : beyond(shorter, traced);
  return own ? { traced: own } : { traced, note: diagnostic('interleaved-steps') };
}

/**
 * A pass that folds one instruction at a time often folds a wrong result further, and rightly. Where a debug counter
 * can stop it, this blames the first fold after which the code is wrong.
 */
async function firstWrongEvent(stage: OptStage, whole: Trace, checker: Checker): Promise<Blame[] | undefined> {
  const limit = await stage.changeCounter();
  if (!limit) return undefined;
  const upTo = (count: number) => stage.compile({ steps: whole.variant.steps, eventLimit: { ...limit, count } });
  const verdicts = new Map<string | undefined, boolean>([[undefined, false]]);
  const isWrong = async (count: number) => {
    const { output } = await upTo(count);
    if (!verdicts.has(output)) {
      verdicts.set(output, (await checker(whole.before.text, output!)).result === 'wrong');
    }
    return verdicts.get(output)!;
  };
  if (await isWrong(0)) return undefined;
  const count = await firstFailing(limit.count, isWrong);
  const [shorter, longer] = await Promise.all([count - 1, count].map(async (it) => trace(stage, await upTo(it))));
  const fold = typeof shorter === 'object' && typeof longer === 'object' ? beyond(shorter, longer) : undefined;
  const refutation = fold && (await refute(fold, checkerFor(stage)));
  return refutation && blameByValues(fold, refutation);
}

/** So that a debugger can stop at the very execution that made a wrong change. */
async function addHits(changes: Change[], blames: Blame[], stage: OptStage, { variant, events }: Trace) {
  for (const [index, blame] of blames.entries()) {
    const { id, aspect, time } = eventOf(blame) ?? {};
    const { origin } = changes[index]!;
    // One from a run under a debug counter has another time in the whole run.
    const near = events.filter((it) => it.id === id && it.aspect === aspect);
    const [event] = near.sort((a, b) => Math.abs(a.time - time!) - Math.abs(b.time - time!));
    if (!event || origin.length === 0) continue;
    const hits = await hitsUntil(event.time, origin, stage, variant);
    origin.forEach((place, depth) => (place.hit = hits[depth]));
  }
}
