import { access, constants } from 'node:fs/promises';
import { compilerNamed } from '../compilers';
import { isRefusal, refusal } from '../compilers/refusal';
import type { Compiled, Oracle, Subject } from '../compilers/types';
import { detectCompilerFailure, detectWrongCode } from '../judges';
import type { Detection } from '../judges/detector';
import { FaultlineError } from '../protocol/errors';
import type { IsolateRequest } from '../protocol/operations';
import { joinWords } from '../protocol/shell-words';
import { readCandidates } from '../reproducer';
import type { Reproducer } from '../reproducer/types';
import { resolveToolchain } from '../toolchain';
import type { Toolchain } from '../toolchain/types';
import type { Session } from '../session';

/** One candidate under one set of flags, compiled once. */
export interface Attempt {
  reproducer: Reproducer;
  args: string[];
  toolchain: Toolchain;
  subject: Subject;
  compiled: Compiled;
}

export interface Reproduction extends Attempt {
  oracle: Oracle;
}

/**
 * Tries each reading of the input until one fails: all of them for a crash or a hang first, and then for wrong code.
 * Where none does, the error says whether that is a verdict.
 */
export async function reproduce(request: IsolateRequest, session: Session, given?: Toolchain): Promise<Reproduction> {
  session.host.progress({ stage: 'Reproducing the failure' });
  await checkOracleFiles(request);
  const candidates = await readCandidates(request);
  const attempts: Attempt[] = [];
  const errors: FaultlineError[] = [];
  const verdicts: { attempt: Attempt; detection: Detection }[] = [];

  const examine = async (attempt: Attempt, detect: typeof detectCompilerFailure) => {
    const detection = await detect(attempt.subject, attempt.compiled, session);
    if (detection && 'oracle' in detection)
      return confirm({ ...attempt, oracle: detection.oracle }, candidates, session);
    if (detection) verdicts.push({ attempt, detection });
    return undefined;
  };

  for (const reproducer of candidates) {
    const compiler = compilerNamed(reproducer.compiler);
    try {
      const toolchain =
        given ?? (await resolveToolchain({ id: request.toolchain, family: compiler.family }, session.host));
      for (const args of reproducer.args ? [reproducer.args] : compiler.usualFlags(reproducer)) {
        session.host.progress({ stage: 'Reproducing the failure', detail: joinWords([reproducer.compiler, ...args]) });
        const subject = await compiler.open(reproducer, args, toolchain, session);
        const attempt = { reproducer, args, toolchain, subject, compiled: await subject.compile({}) };
        if (isRefusal(attempt.compiled)) throw refusal(reproducer.compiler, reproducer.name, attempt.compiled, session);
        const found = await examine(attempt, detectCompilerFailure);
        if (found) return found;
        attempts.push(attempt);
      }
    } catch (error) {
      if (!(error instanceof FaultlineError)) throw error;
      errors.push(error);
    }
  }
  for (const attempt of attempts) {
    const found = await examine(attempt, detectWrongCode);
    if (found) return found;
  }
  const judged = [...verdicts];
  for (const attempt of attempts) {
    const subject = attempt.subject.fallback?.();
    const literal = subject && { ...attempt, subject, compiled: await subject.compile({}) };
    const found =
      literal && ((await examine(literal, detectCompilerFailure)) ?? (await examine(literal, detectWrongCode)));
    if (found) return found;
  }
  // An unstable failure says more than the verdicts on other candidates.
  const unstable = errors.find(({ kind }) => kind === 'cannot-judge');
  throw unstable ?? (judged.length > 0 ? noFailure(judged, session) : errors[0]);
}

async function checkOracleFiles({ expectStdoutFile, stdinFile, testScript }: IsolateRequest): Promise<void> {
  const check = async (path: string | undefined, mode: number, problem: string) => {
    if (path === undefined) return;
    await access(path, mode).catch(() => Promise.reject(new FaultlineError('bad-input', problem)));
  };
  await check(
    expectStdoutFile,
    constants.R_OK,
    `Cannot read the expected output, ${expectStdoutFile}. Check its path.`,
  );
  await check(stdinFile, constants.R_OK, `Cannot read the program's input, ${stdinFile}. Check its path.`);
  await check(
    testScript,
    constants.X_OK,
    `Cannot run the test script ${testScript}. Check its path, and make it executable.`,
  );
}

async function confirm(found: Reproduction, candidates: Reproducer[], session: Session): Promise<Reproduction> {
  const { reproducer, toolchain, subject, oracle } = found;
  // The detectors of wrong code have run the program twice already.
  if (oracle.failure.kind !== 'miscompilation' && (await oracle.trial(subject, {})).outcome !== 'fail') {
    const message = `The failure does not come every time (${oracle.failure.summary}), so trials would prove nothing.`;
    throw new FaultlineError('cannot-judge', `${message} A build with assertions or sanitizers may make it stable.`);
  }
  for (const note of [...toolchain.notes, ...reproducer.notes, ...baseCommitNotes(found)]) session.notes.add(note);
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

function noFailure(verdicts: { attempt: Attempt; detection: Detection }[], { options }: Session): FaultlineError {
  const { attempt } = verdicts[0]!;
  const commit = baseCommitNotes(attempt).map((note) => ` ${note}`).join(''); // prettier-ignore
  const seeksWrongCode = options.reference ?? options.expectStdoutFile ?? options.testScript;
  const unchecked = verdicts.find(({ attempt }) => !attempt.subject.assertions && !seeksWrongCode)?.attempt.toolchain;
  const lacking = unchecked?.libraries.length ? 'no assertions in some of these passes' : 'no assertions';
  const needsAssertions = `Toolchain ${unchecked?.id} has ${lacking}, and many crashes need them. \`faultline prepare\` builds one that does.`;

  for (const { detection } of verdicts) {
    if (!('cannotJudge' in detection)) continue;
    const message = `Cannot judge ${attempt.reproducer.name}. ${detection.cannotJudge}${unchecked ? ` ${needsAssertions}` : ''}`;
    return new FaultlineError('cannot-judge', message + commit, 'open-settings');
  }
  if (unchecked) {
    const message = `Cannot judge ${attempt.reproducer.name}: no failure shows. ${needsAssertions}${commit}`;
    return new FaultlineError('cannot-judge', message, 'prepare');
  }
  const tried = [...new Set(verdicts.map(({ attempt }) => joinWords([attempt.reproducer.compiler, ...attempt.args])))];
  const reasons = new Set(verdicts.flatMap(({ detection }) => ('correct' in detection ? [detection.correct] : [])));
  const message = `The failure does not reproduce with ${tried.join('; ')} in ${attempt.toolchain.id}: ${[...reasons].join('; ')}.`;
  return new FaultlineError('not-reproduced', `${message} Check the flags and the toolchain.${commit}`, 'edit-command');
}
