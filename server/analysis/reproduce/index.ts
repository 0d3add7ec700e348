import { wordsOf } from '../../base/diagnostics';
import { compilerNamed } from '../../components';
import { detectCompilerFailure, detectWrongCode } from '../judges';
import type { Diagnosis } from '../judges/judge';
import { FaultlineError } from '../../base/diagnostics/errors';
import { joinWords } from '../../base/text/shell-words';
import type { Reproducer } from '../../input/types';
import { resolveToolchain } from '../../operations/toolchains';
import type { Toolchain } from '../../toolchain/types';
import type { Session } from '../session';
import type { Attempt, Reproduction } from './attempt';
import { differenceFromGiven, onlyAsGiven } from './original-command';
import { attemptsOn } from './attempts';
import { differenceFromClaim, isClaimed, unmetClaim } from './claims';
import { ruleOutCrash } from '../rule-out/crash';
import { warn } from '../rule-out/doubt';
import { ruleOutProgram, undefinedBehaviourIn } from '../rule-out/program';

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
    const diagnosis = await detect(attempt.chain.whole, attempt.compiled, session);
    const found = diagnosis && 'judge' in diagnosis && { ...attempt, judge: diagnosis.judge };
    if (found && isClaimed(found)) return confirm(found, candidates, session);
    if (found) unclaimed ??= found;
    else if (diagnosis) verdicts.push({ attempt, diagnosis });
    return undefined;
  };

  const { toolchain: id, baseline } = session.options;
  for (const reproducer of candidates) {
    const compiler = compilerNamed(reproducer.compiler);
    try {
      const toolchain = given ?? (await resolveToolchain({ id, baseline, family: compiler.family }, session.host));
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
    if (found?.chain.whole.refinable) session.notes.add(onlyAsGiven);
    if (found) return found;
  }
  if (unclaimed) {
    warn(differenceFromClaim(unclaimed), session);
    return confirm(unclaimed, candidates, session);
  }
  if (doubts[0] && !given) throw doubts[0];
  // An unstable failure says more than the verdicts on other candidates.
  const unstable = errors.find(({ kind }) => kind === 'cannot-judge');
  throw unstable ?? (judged.length > 0 ? await noFailure(judged, session) : errors[0]);
}

async function confirm(found: Reproduction, candidates: Reproducer[], session: Session): Promise<Reproduction> {
  const { reproducer, toolchain, chain, judge } = found;
  const isSeenTwice = judge.failure.kind === 'miscompilation' || found.isHangAssumed || found.compiled.isCycle;
  if (!isSeenTwice && (await judge.trial(chain.whole, { probe: { bare: true } })).outcome !== 'fail') {
    const message = `The failure does not come every time (${judge.failure.summary}), so trials would prove nothing.`;
    throw new FaultlineError('cannot-judge', `${message} A build with assertions or sanitizers may make it stable.`);
  }
  if (judge.kind === 'crash') await ruleOutCrash(found, session);
  if (judge.kind === 'program') await ruleOutProgram(found, session);
  const notes = [
    [...toolchain.notes, ...reproducer.notes].map((it) => wordsOf(it)),
    chain.notes,
    chain.leftOut,
    baseCommitNotes(found),
    await differenceFromGiven(found),
  ];
  for (const note of notes.flat()) if (note) session.notes.add(note);
  if (candidates.length > 1) {
    session.notes.add(`Of the ${candidates.length} candidates in the input, this one failed: ${reproducer.origin}.`);
  }
  if (!reproducer.args) session.notes.add(`No flags were given. It fails with ${joinWords(found.args)}.`);
  return found;
}

function baseCommitNotes({ reproducer: { baseCommit }, toolchain: { commit, version } }: Attempt): string[] {
  if (!baseCommit || (commit && (commit.startsWith(baseCommit) || baseCommit.startsWith(commit)))) return [];
  return [`The checkout is at ${commit ?? `version ${version}`}, not at the entry's base commit ${baseCommit}.`];
}

async function noFailure(
  verdicts: { attempt: Attempt; diagnosis: Diagnosis }[],
  session: Session,
): Promise<FaultlineError> {
  const { judging } = session;
  const { attempt } = verdicts[0]!;
  const caveats = ['', ...baseCommitNotes(attempt), attempt.reproducer.caveat ? wordsOf(attempt.reproducer.caveat) : []].flat().join(' ');
  const seeksWrongCode = judging.reference ?? judging.expectedStdout ?? judging.testScript;
  const unchecked = verdicts.find(({ attempt }) => !attempt.chain.whole.assertions && !seeksWrongCode)?.attempt
    .toolchain;
  const lacking = unchecked?.libraries.length ? 'no assertions in some of these passes' : 'no assertions';
  const needsAssertions = `Toolchain ${unchecked?.id} has ${lacking}, and many crashes need them. \`faultline prepare\` builds one that does.`;

  for (const { attempt, diagnosis } of verdicts) {
    if (!('doubt' in diagnosis)) continue;
    return new FaultlineError('cannot-judge', `Cannot judge ${attempt.reproducer.name}. ${diagnosis.doubt}`);
  }
  const leftOut = verdicts.find(({ attempt }) => attempt.chain.leftOut)?.attempt.chain.leftOut;
  if (leftOut) {
    const why = verdicts.flatMap(({ diagnosis }) => ('cannotJudge' in diagnosis ? diagnosis.cannotJudge : []))[0];
    const message = `Cannot judge ${attempt.reproducer.name}. ${leftOut} ${why ?? 'No failure shows without it.'}`;
    return new FaultlineError('cannot-judge', message + caveats, 'edit-command');
  }
  for (const { attempt, diagnosis } of verdicts) {
    if (!('cannotJudge' in diagnosis)) continue;
    if (diagnosis.programMayBeAtFault) {
      const why = (await undefinedBehaviourIn(attempt, session)) ?? diagnosis.cannotJudge;
      return new FaultlineError('cannot-judge', `Cannot judge ${attempt.reproducer.name}. ${why}`, 'edit-command');
    }
    const why = unchecked
      ? `${needsAssertions} If the bug is wrong code: ${diagnosis.cannotJudge}`
      : diagnosis.cannotJudge;
    const remedy = unchecked ? 'prepare' : 'open-settings';
    return new FaultlineError('cannot-judge', `Cannot judge ${attempt.reproducer.name}. ${why}${caveats}`, remedy);
  }
  if (unchecked) {
    const message = `Cannot judge ${attempt.reproducer.name}: no failure shows. ${needsAssertions}${caveats}`;
    return new FaultlineError('cannot-judge', message, 'prepare');
  }
  const tried = [...new Set(verdicts.map(({ attempt }) => joinWords([attempt.reproducer.compiler, ...attempt.args])))];
  const reasons = new Set(verdicts.flatMap(({ diagnosis }) => ('correct' in diagnosis ? [diagnosis.correct] : [])));
  const message = `The failure does not reproduce with ${tried.join('; ')} in ${attempt.toolchain.id}: ${[...reasons].join('; ')}.`;
  return new FaultlineError(
    'not-reproduced',
    `${message} Check the flags and the toolchain.${caveats}`,
    'edit-command',
  );
}
