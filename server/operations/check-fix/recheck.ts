// Tries the reproducer, its witnesses and other inputs after an edit.
import { once, sortBy } from 'lodash-es';
import { exploreWitnesses, type TriedWitness } from '../../analysis/evidence/witnesses';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { findSteps } from '../../analysis/search/find-steps';
import type { Focus } from '../../analysis/search/focus';
import type { Session } from '../../analysis/session';
import { isMeasurable } from '../../analysis/stages/types';
import type { Diagnostic } from '../../base/diagnostics';
import type { CheckFixRequest, FixResult, Objection } from '../../base/protocol/operations';
import { Random } from '../../base/random';
import type { Toolchain } from '../../toolchain/types';
import { Assessor, isBad, type Assessment } from './assessor';
import { compare, testInputs } from './compare';
import { explore, variantsForEdit } from './explore';
import { failingRun } from './failing-run';
import type { EditedFile } from './patch/edited-file';
import { objectionsTo } from './patch/objections';
import { keyOf, pointersOf } from './pointers';
import { ReachingTests, testsReaching } from './reaching-tests';
import { rerun } from './reproducer';

export interface Recheck extends Pick<
  FixResult,
  'reproducer' | 'witnesses' | 'comparison' | 'objections' | 'variants' | 'editedFunctions'
> {
  /** Relative to the source root. */
  testDirectories?: string[];
  /** Where they are known, they run in place of those folders. */
  reaching?: ReachingTests;
  diagnostics: Diagnostic[];
}

const witnessTrials = 60;
const comparedTests = 40;
const variantsOfFullCheck = 120;

/** Tries all that failed, and a sample of what did not, with the tools from after an edit. */
export async function recheck(
  original: Reproduction,
  { after, files }: { after: Toolchain; files: EditedFile[] },
  {
    seed = 0,
    budget = Infinity,
    assertionWasWrong,
    lit,
    variants: variantCount = lit ? variantsOfFullCheck : 0,
  }: CheckFixRequest,
): Promise<Recheck> {
  const { session } = original;
  let whole = await rerun(original, after);
  let guiltyPass: string | undefined = undefined;
  const { summary: before, kind } = original.judge.failure;
  const { outputExtension } = original.chain.whole;
  const reproducer = () => ({ ...whole, passes: !isBad(whole), before, kind, guiltyPass, outputExtension });
  if (isBad(whole)) return { reproducer: reproducer(), diagnostics: original.diagnostics };

  session.host.progress({ stage: 'The reproducer passes. Checking the fix further' });
  const { focus, assessor, status, summary, diagnostics } = await retryFocus(original, after, assertionWasWrong);
  guiltyPass = focus.stage.steps.findLast(({ id }) => focus.guilty.includes(id))?.name;
  const { run, editedFunctions } = await failingRun(focus, files, after);
  const objections = objectionsTo(files, run).filter(({ kind }) => kind !== 'assertion' || !assertionWasWrong);
  if (hasSameFailure(focus, { status, summary })) objections.push(hidden(guiltyPass ?? 'the guilty pass'));
  else if (isBad({ status }) || whole.status === 'unjudged') whole = { ...whole, status, summary };
  if (isBad(whole)) return { reproducer: reproducer(), objections, diagnostics };

  const stage = isMeasurable(focus.stage) ? focus.stage : undefined;
  const trials = Math.min(budget, witnessTrials);
  const tried = stage ? await exploreWitnesses({ ...focus, stage }, trials, {}, new Random(seed), session) : [];
  const witnesses = await retry(tried, focus, assessor, session);

  const tests = stage?.regressionTests(focus.guilty);
  const inputs = [
    ...(await testInputs(tests, comparedTests, after.sourceRoot!)),
    ...tried.flatMap(({ outcome, description, variant }) => (outcome === 'pass' ? { name: description, variant } : [])),
  ];
  const { comparison, switchedOff } = await compare(inputs, focus.possiblyGuilty ?? focus.guilty, assessor, session);
  if (switchedOff) {
    const { step, lost, active } = switchedOff;
    const message = `the edit switches ${step} off: it has stopped work on ${lost} of ${active} tests that it changed`;
    objections.unshift({ kind: 'switched-off', message });
  }
  const explores = variantCount > 0 && (focus.stage.refinable || focus.stage.generatesCode);
  const ownPointers = once(() => pointersOf(focus.stage.input, focus, original));
  const isSameBug = async (input: string) => {
    const [{ named, origin }, own] = [await pointersOf(input, focus, original), await ownPointers()];
    return editedFunctions.some((it) => named.includes(keyOf(it))) || (origin !== undefined && origin === own.origin);
  };
  const variants = explores
    ? await explore(
        focus,
        variantsForEdit(focus.stage.input, files, variantCount, new Random(seed)),
        assessor,
        isSameBug,
        session,
      )
    : undefined;
  // The checkout may hold other edits, which the failing compile also runs.
  const ranked = editedFunctions.length > 1 ? (await ownPointers()).ranked : [];
  const isRefused =
    witnesses.stillFailing.length > 0 ||
    objections.some(({ kind }) => kind !== 'switched-off') ||
    variants?.failing.some(({ cause }) => cause !== 'unknown');
  return {
    reproducer: reproducer(),
    witnesses,
    comparison,
    objections,
    variants,
    editedFunctions: sortBy(editedFunctions, (it) => ranked.indexOf(keyOf(it)) + 1 || Infinity),
    diagnostics,
    // Finding them takes minutes at first, and cannot save an edit that is refused already. They do show what one that gives up too much costs.
    reaching:
      lit && !isRefused && tests && stage?.probe
        ? await testsReaching(files, tests, stage.probe, { before: original.toolchain, after }, session)
        : undefined,
    testDirectories: await tests?.directories?.(),
  };
}

/** The guilty pass alone, on the code that it was given before the edit. */
async function retryFocus(original: Reproduction, after: Toolchain, trustsVerifier: boolean | undefined) {
  const { focus, trials, search, diagnostics } = await findSteps(original);
  const retried = async (focus: Focus) => {
    const assessor = new Assessor(
      focus.stage,
      await focus.stage.withToolchain(after),
      original.session,
      trustsVerifier,
    );
    return { focus, assessor, diagnostics, ...(await assessor.trial({}, focus.judge)) };
  };

  const alone = await retried(focus);
  if (alone.status !== 'wrong' || !focus.judge.needsWholeInput) return alone;
  // Running a program does not show which pass is wrong. One before the guilty pass may have been, and be fixed now.
  return retried({ stage: trials.stage, judge: original.judge, guilty: search.causal.map(({ step }) => step) });
}

function hasSameFailure({ judge }: Focus, { status }: Assessment): boolean {
  return status === ({ crash: 'crashes', hang: 'hangs', miscompilation: 'wrong' } as const)[judge.failure.kind];
}

function hidden(passName: string): Objection {
  return { kind: 'hidden', message: `${passName} still fails on the code that it was given before the edit` };
}

async function retry(tried: TriedWitness[], { stage, judge }: Focus, assessor: Assessor, session: Session) {
  session.host.progress({ stage: 'Rerunning the failing witnesses' });
  const failing = tried.filter(({ outcome }) => outcome === 'fail');
  const results = await session.runner.map(failing, async ({ description, variant }) => {
    if (assessor.hangsOften) return [];
    const { status, summary } = await assessor.trial(variant, judge);
    return [{ description, text: variant.input ?? stage.input, status, summary }];
  });
  const retried = results.flat();
  const unjudged = retried.filter(({ status }) => status === 'unjudged').length;
  return { total: retried.length, stillFailing: retried.filter(isBad), unjudged };
}
