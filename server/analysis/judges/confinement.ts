// Keeps what the sandbox did to a program from passing for the compiler's doing.
import { listDenials } from '../../base/process/sandbox/denials';
import type { Session } from '../session';
import type { NoVerdict } from './judge';

export const deniedProgram = (denied: readonly string[], { judging }: Session) =>
  `The sandbox denied the program${judging.runner?.length ? ' or its runner' : ''} ${listDenials(denied)}.`;

export const sandboxWayOut = 'If you trust the input, add --no-sandbox.';

export const isNewlyDenied = (denied: readonly string[] = [], usual: readonly string[] = []) =>
  denied.some((denial) => !usual.includes(denial));

/**
 * For a program that goes wrong after a denial. The compiler stays suspect only if the reference build is right in
 * spite of the same denials. `deniedToRightReference` gives those, or undefined where that build is not right.
 */
export async function blameSandbox(
  denied: readonly string[] = [],
  deniedToRightReference: () => Promise<readonly string[] | undefined>,
  session: Session,
): Promise<NoVerdict | undefined> {
  if (denied.length === 0) return undefined;
  const sentence = deniedProgram(denied, session);
  const isHarmless = !isNewlyDenied(denied, await deniedToRightReference());
  if (!isHarmless && !session.judging.anyway) {
    return { cannotJudge: `${sentence} That alone may be why it goes wrong. ${sandboxWayOut}` };
  }
  const note = `${sentence} ${isHarmless ? 'The reference build is right in spite of that.' : 'That alone may be why it goes wrong.'}`;
  session.notes.add(note);
  if (!isHarmless) session.warnings.add(note);
  return undefined;
}

/** For a program that shows no failure. After a denial it may not have reached the code that is wrong. */
export function passed(correct: string, denied: readonly string[] = [], session: Session) {
  if (denied.length === 0 || session.judging.anyway) return { correct };
  return { correct, doubt: `${deniedProgram(denied, session)} That may hide the failure. ${sandboxWayOut}` };
}
