// Keeps what the sandbox did to a program from passing for the compiler's doing.
import { diagnostic, wordsOf, type Diagnostic } from '../../base/diagnostics';
import { listDenials } from '../../base/process/sandbox/denials';
import type { Session } from '../session';
import type { NoFailure, NoVerdict } from './judge';

export const denialOf = (denied: readonly string[], { judging }: Session) => ({
  denied: listDenials(denied),
  hasRunner: !!judging.runner?.length,
});

/** No verdict, for a run that was denied something that the first failing run was not. */
export function newlyDenied(denied: readonly string[] = [], usual: readonly string[] = [], session: Session) {
  if (denied.every((denial) => usual.includes(denial))) return undefined;
  return { outcome: 'other', summary: wordsOf(diagnostic('program-denied', denialOf(denied, session))) } as const;
}

/**
 * For a program that goes wrong after a denial. The compiler stays suspect only if the reference build is right in
 * spite of the same denials. `deniedToRightReference` gives those, or undefined where that build is not right.
 */
export async function ruleOutSandbox(
  denied: readonly string[] = [],
  deniedToRightReference: () => Promise<readonly string[] | undefined>,
  session: Session,
): Promise<NoVerdict | { diagnostics: Diagnostic[] }> {
  if (denied.length === 0) return { diagnostics: [] };
  const denial = denialOf(denied, session);
  const isHarmless = !newlyDenied(denied, await deniedToRightReference(), session);
  if (!isHarmless && !session.judging.anyway) return { cannotJudge: diagnostic('wrong-after-denial', denial) };
  return { diagnostics: [diagnostic(isHarmless ? 'harmless-denial' : 'suspect-denial', denial)] };
}

/** For a program that shows no failure. After a denial it may not have reached the code that is wrong. */
export function passed(correct: string, denied: readonly string[] = [], session: Session): NoFailure {
  if (denied.length === 0 || session.judging.anyway) return { correct };
  return { correct, doubt: diagnostic('right-after-denial', denialOf(denied, session)) };
}
