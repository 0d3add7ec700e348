import { isMeasurable } from '../compilers/types';
import { findSteps } from '../engine/find-steps';
import type { Focus } from '../engine/focus/types';
import type { Reproduction } from '../engine/attempt';
import { exploreWitnesses, type TriedWitness } from '../evidence/witnesses';
import type { CheckFixRequest, FixResult, Objection } from '../protocol/operations';
import { Random } from '../search/random';
import type { Session } from '../session';
import type { Toolchain } from '../toolchain/types';
import { Assessor, isBad, type Assessment } from './assessor';
import { compare, testInputs } from './compare';
import { explore } from './explore';
import type { EditedFile } from './patch/edited-file';
import { objectionsTo, type FailingRun } from './patch/objections';
import { rerun } from './reproducer';

export interface Recheck extends Pick<
  FixResult,
  'reproducer' | 'witnesses' | 'comparison' | 'objections' | 'variants'
> {
  /** Relative to the source root. */
  testDirectories?: string[];
}

const witnessTrials = 60;
const comparedTests = 40;
const variantsOfFullCheck = 60;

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
  session: Session,
): Promise<Recheck> {
  let whole = await rerun(original, after, session);
  let guiltyPass: string | undefined = undefined;
  const { summary: before, kind } = original.judge.failure;
  const reproducer = () => ({ ...whole, passes: !isBad(whole), before, kind, guiltyPass });
  if (isBad(whole)) return { reproducer: reproducer() };

  session.host.progress({ stage: 'The reproducer passes. Checking the fix further' });
  const { focus } = await findSteps(original, session);
  const assessor = new Assessor(focus.stage, await focus.stage.withToolchain(after), session, assertionWasWrong);
  const { status, summary } = await assessor.trial({}, focus.judge);
  guiltyPass = focus.stage.steps.find(({ id }) => focus.guilty.includes(id))?.name;
  const passName = guiltyPass ?? 'the guilty pass';
  const objections = objectionsTo(files, await failingRun(focus)).filter(
    ({ kind }) => kind !== 'assertion' || !assertionWasWrong,
  );
  // Running a program does not show which pass is wrong: one before the guilty pass may have been, and be fixed now.
  const wasUpstream = status === 'wrong' && ['program', 'script'].includes(focus.judge.kind);
  if (wasUpstream) {
    session.notes.add(`The edit takes effect before ${passName}, so inputs to that pass cannot test it.`);
  } else if (isBad({ status }) && !hasSameFailure(focus, { status, summary })) whole = { ...whole, status, summary };
  else if (isBad({ status })) objections.push(hidden(passName));
  else if (whole.status === 'unjudged') whole = { ...whole, status, summary };
  if (isBad(whole)) return { reproducer: reproducer(), objections };

  const stage = isMeasurable(focus.stage) ? focus.stage : undefined;
  const trials = wasUpstream ? 0 : Math.min(budget, witnessTrials);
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
  const explores = variantCount > 0 && after.family === 'llvm' && stage && !wasUpstream;
  const variants = explores ? await explore(focus, variantCount, assessor, new Random(seed), session) : undefined;
  return {
    reproducer: reproducer(),
    witnesses,
    comparison,
    objections,
    variants,
    testDirectories: await tests?.directories?.(),
  };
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

async function failingRun({ stage, judge }: Focus): Promise<FailingRun> {
  const compiled = await stage.compile({
    probe: { coverage: stage.probe?.slow === false, blockLimit: judge.blockLimit },
  });
  const map = compiled.coverage && stage.probe?.map;
  const ran = [...(compiled.coverage?.blocks ?? [])].flatMap((block) => map?.locate(block) ?? []);
  return {
    crash: judge.crash,
    stack: compiled.finalStack(),
    mayHaveRun: (path, { from, to }) =>
      map?.sourceHash(path) === undefined || ran.some((it) => it.path === path && it.line <= to && from <= it.endLine),
    isShared: (path) => isMeasurable(stage) && stage.layer(path) < 0.5,
  };
}
