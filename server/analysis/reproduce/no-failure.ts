// Says what it means that no attempt failed.
import { diagnostic, isCode, type Diagnostic } from '../../base/diagnostics';
import { errorOf, type FaultlineError } from '../../base/diagnostics/errors';
import { joinWords } from '../../base/text/shell-words';
import { isUserDefined } from '../../input/case/judging';
import { isC } from '../../input/language';
import type { Diagnosis } from '../judges/judge';
import { undefinedBehaviourIn } from '../rule-out/program';
import type { Attempt } from './attempt';

export function baseCommitNotes({ reproducer: { baseCommit }, toolchain: { commit, version } }: Attempt): Diagnostic[] {
  if (!baseCommit || (commit && (commit.startsWith(baseCommit) || baseCommit.startsWith(commit)))) return [];
  return [diagnostic('other-commit', { at: commit ?? `version ${version}`, baseCommit })];
}

/** The error for attempts of which none failed. It is a verdict only where nothing could have hidden the failure. */
export async function noFailure(
  verdicts: { attempt: Attempt; diagnosis: Diagnosis }[],
  unoptimised?: Diagnostic,
): Promise<FaultlineError> {
  const { attempt } = verdicts[0]!;
  const { judging } = attempt.session;
  // Tools that lack the user's edit say nothing of the source as it is.
  const stale = attempt.toolchain.notes.find((note) => isCode(note, 'stale-toolchain'));
  if (stale) return errorOf('tools-are-stale', { stale }).offering('show-log');
  const caveats = [...baseCommitNotes(attempt), attempt.reproducer.caveat ?? []].flat();
  const cannotJudge = (...reasons: Diagnostic[]) => errorOf('cannot-judge', { name: attempt.reproducer.name, reasons });

  const [doubt] = verdicts.flatMap(({ diagnosis }) => ('doubt' in diagnosis && diagnosis.doubt) || []);
  if (doubt) return cannotJudge(doubt);
  const [open] = verdicts.flatMap((it) =>
    'cannotJudge' in it.diagnosis ? { ...it.diagnosis, attempt: it.attempt } : [],
  );
  const [leftOut] = verdicts.flatMap(({ attempt }) => attempt.chain.leftOut ?? []);
  if (leftOut)
    return cannotJudge(leftOut, open?.cannotJudge ?? diagnostic('passes-without-flag'), ...caveats).offering(
      'edit-command',
    );
  if (open?.programMayBeAtFault)
    return cannotJudge((await undefinedBehaviourIn(open.attempt)) ?? open.cannotJudge).offering('edit-command');

  const unchecked = verdicts.find(({ attempt }) => !attempt.chain.whole.assertions && !isUserDefined(judging))?.attempt
    .toolchain;
  if (unchecked) {
    const data = {
      toolchain: unchecked.id,
      isPartial: unchecked.libraries.length > 0,
      ifWrongCode: open?.cannotJudge ?? verdicts[0]!.attempt.chain.whole.unjudged,
    };
    return cannotJudge(diagnostic('needs-assertions', data), ...caveats).offering('prepare');
  }
  if (open) return cannotJudge(open.cannotJudge, ...caveats).offering('open-settings');
  const comparesWithItself = verdicts.every(
    ({ attempt: { args, reproducer } }) => isC(reproducer.language) && !args.some((arg) => /^-O(?!0)/.test(arg)),
  );
  if (isCode(unoptimised, 'unoptimised-unchecked') && comparesWithItself)
    return cannotJudge(diagnostic('nothing-to-compare-with')).offering('open-settings');
  const tried = [...new Set(verdicts.map(({ attempt }) => joinWords([attempt.reproducer.compiler, ...attempt.args])))];
  const reasons = [...new Set(verdicts.flatMap(({ diagnosis }) => ('correct' in diagnosis ? diagnosis.correct : [])))];
  const finding = diagnostic('no-failure', { tried, toolchain: attempt.toolchain.id, reasons });
  return errorOf('not-reproduced', { finding, checked: unoptimised, caveats }).offering('edit-command');
}
