// Reproduces the failure, or says why none shows.
import { diagnostic, isCode, type Diagnostic } from '../../base/diagnostics';
import { errorOf, FaultlineError } from '../../base/diagnostics/errors';
import { joinWords } from '../../base/text/shell-words';
import { isUserDefined } from '../../input/case/judging';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import { detectCompilerFailure, detectWrongCode } from '../judges';
import type { Diagnosis, NoFailure } from '../judges/judge';
import { ruleOutCrash } from '../rule-out/crash';
import { isSuspicion, mayGoOn } from '../rule-out/doubt';
import { ruleOutProgram } from '../rule-out/program';
import { hasEvidence } from '../search/evidence-level';
import type { Session } from '../session';
import type { Attempt, Reproduction } from './attempt';
import { attemptsOn } from './attempts';
import { differenceFromClaim, isClaimed, unmetClaim } from './claims';
import { baseCommitNotes, noFailure } from './no-failure';
import { differenceFromOriginal } from './original-command';
import { checkUnoptimised } from './unoptimised';

/**
 * Tries each reading of the input until one fails: all of them for a crash or a hang first, and then for wrong code.
 * The failure that the text reports is preferred. Where none fails, the error says whether that is a verdict.
 */
export async function reproduce(candidates: Reproducer[], session: Session, given?: Toolchain): Promise<Reproduction> {
  session.host.progress({ stage: 'Reproducing the failure' });
  const attempts: Attempt[] = [];
  const errors: FaultlineError[] = [];
  const verdicts: { attempt: Attempt; diagnosis: Diagnosis }[] = [];
  /** Why the likeliest reading may not have had its chance. */
  const doubts: FaultlineError[] = [];
  let unclaimed: Reproduction | undefined;
  // Whoever names the toolchain is checking a fix, which must not turn a crash into wrong code.
  const unmet = given ? undefined : unmetClaim(candidates[0]!.claim, session);
  const detectOutput = unmet ? () => Promise.resolve(unmet) : detectWrongCode;

  const examine = async (attempt: Attempt, detect: typeof detectCompilerFailure) => {
    const known = attempt.isLiteral ? undefined : attempt.quickly?.diagnosis;
    const diagnosis = known ?? (await detect(attempt.chain.whole, attempt.compiled, attempt.session));
    const found = diagnosis && 'judge' in diagnosis && { diagnostics: [], ...attempt, judge: diagnosis.judge };
    if (found && isClaimed(found)) return confirm(found, candidates);
    if (found) unclaimed ??= found;
    else if (diagnosis) verdicts.push({ attempt, diagnosis });
    return undefined;
  };

  for (const reproducer of candidates) {
    try {
      const toolchain = given ?? (await session.compilers.toolchainFor(reproducer.compiler));
      const ownDoubts = reproducer === candidates[0] ? doubts : [];
      for await (const attempt of attemptsOn(reproducer, toolchain, session, ownDoubts)) {
        const found = await examine(attempt, detectCompilerFailure);
        if (found) return found;
        if (attempt.compiled.output !== undefined) attempts.push(attempt);
      }
    } catch (error) {
      if (!(error instanceof FaultlineError)) throw error;
      errors.push(error);
    }
  }
  for (const attempt of attempts) {
    const found = await examine(attempt, detectOutput);
    if (found) return found;
  }
  const judged = [...verdicts];
  for (const attempt of attempts) {
    const chain = attempt.chain.literal?.();
    const literal = chain && { ...attempt, chain, isLiteral: true, compiled: await chain.whole.compile({}) };
    const found =
      literal && ((await examine(literal, detectCompilerFailure)) ?? (await examine(literal, detectOutput)));
    if (found?.chain.whole.refinable) found.diagnostics.push(diagnostic('only-original-pipeline'));
    if (found) return found;
  }
  if (unclaimed) return confirm(unclaimed, candidates, differenceFromClaim(unclaimed));
  if (doubts[0] && !given) throw doubts[0];
  const ran =
    given || isUserDefined(session.judging) ? undefined : judged.find(({ diagnosis }) => 'behaviour' in diagnosis);
  const unoptimised = ran && (await checkUnoptimised(ran.attempt, (ran.diagnosis as NoFailure).behaviour!));
  if (unoptimised?.right) return wrongUnoptimised(ran!.attempt, unoptimised.right, unoptimised.note, candidates);
  // An unstable failure says more than the verdicts on other candidates.
  const unstable = errors.find(({ kind }) => kind === 'cannot-judge');
  throw unstable ?? (judged.length > 0 ? await noFailure(judged, unoptimised?.note) : errors[0]);
}

/** Makes sure that the failure is stable and is the compiler's, and gathers what the report has to say of it. */
async function confirm(found: Reproduction, candidates: Reproducer[], warning?: Diagnostic): Promise<Reproduction> {
  const { reproducer, toolchain, chain, judge } = found;
  // A judge of output has checked its own verdict.
  if (
    !judge.judgesOutput &&
    !found.isSeenTwice &&
    (await judge.trial(chain.whole, { probe: { bare: true } })).outcome !== 'fail'
  ) {
    throw errorOf('unstable-failure', { summary: judge.failure.summary });
  }
  const diagnostics = [
    warning,
    found.diagnostics,
    judge.diagnostics,
    judge.crash && (await ruleOutCrash(found)),
    judge.runsProgram && (await ruleOutProgram(found)),
    toolchain.notes.filter((note) => bearsOn(reproducer, note)),
    reproducer.notes,
    chain.diagnostics,
    chain.leftOut,
    baseCommitNotes(found),
    await differenceFromOriginal(found),
    candidates.length > 1 && diagnostic('candidate-failed', { count: candidates.length, origin: reproducer.origin }),
    !reproducer.args && found.args.length > 0 && diagnostic('flags-guessed', { flags: joinWords(found.args) }),
  ];
  const checked = { ...found, diagnostics: diagnostics.flatMap((it) => it || []) };
  const suspicions = checked.diagnostics.filter(isSuspicion);
  if (suspicions.length === 0 || mayGoOn(found.session) || (await hasEvidence(checked))) return checked;
  throw errorOf('too-little-evidence', { suspicions: suspicions.slice(0, 2) }).offering('go-on-anyway');
}

/** The compilers may differ as the language lets them, so the failure counts only if leaving steps out removes it. */
async function wrongUnoptimised(
  attempt: Attempt,
  right: Buffer,
  note: Diagnostic,
  candidates: Reproducer[],
): Promise<Reproduction> {
  const session = {
    ...attempt.session,
    judging: { ...attempt.session.judging, expectedStdout: right, isInferred: true },
  };
  const diagnosis = await detectWrongCode(attempt.chain.whole, attempt.compiled, session);
  const found =
    'judge' in diagnosis &&
    (await confirm({ diagnostics: [], ...attempt, session, judge: diagnosis.judge }, candidates, note));
  if (found && (session.judging.anyway || (await hasEvidence(found)))) return found;
  throw errorOf('same-at-every-level', { note }).offering('open-settings');
}

/** That a tool comes from the system matters only where that tool compiles the input. */
function bearsOn({ compiler, laterStages = [] }: Reproducer, note: Diagnostic): boolean {
  const compilers = [compiler, ...laterStages.map((stage) => stage.compiler)];
  if (isCode(note, 'system-clang-used')) return compilers.includes('clang');
  return !isCode(note, 'system-llc-used') || compilers.some((name) => name !== 'opt');
}
