import { FaultlineError } from '../../base/diagnostics/errors';
import type { Session } from '../session';

/**
 * A sign that the reproducer, and not the compiler, is at fault. It ends the run, unless the user has said what the
 * program should do, or to go on regardless. Then it heads the report.
 */
export function raiseDoubt(doubt: string, session: Session): void {
  const { anyway, reference, expectedStdout } = session.judging;
  if (!anyway && !reference && !expectedStdout) throw refusalFor(doubt);
  warn(doubt, session);
}

export const refusalFor = (doubt: string) =>
  new FaultlineError('cannot-judge', `${doubt} To go on regardless, add --anyway.`, 'go-on-anyway');

export function warn(warning: string, { warnings, notes }: Session): void {
  warnings.add(warning);
  notes.add(warning);
}
