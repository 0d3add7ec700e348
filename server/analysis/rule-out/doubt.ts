// Decides what becomes of a sign that the reproducer, and not the compiler, is at fault.
import type { Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Code } from '../../base/diagnostics/messages';
import type { Session } from '../session';

const doubts: Code[] = [
  'undefined-behaviour',
  'undefined-in-ir',
  'breaks-aliasing',
  'depends-on-addresses',
  'floating-point-freedom',
  'asks-optimiser',
];

export const blamesProgram = ({ code }: Diagnostic) => doubts.includes(code as Code);

/** It ends the run, unless the user has said what the program should do, or to go on. Then it heads the report. */
export function raised(doubt: Diagnostic | undefined, { judging }: Session): Diagnostic[] {
  if (doubt && !judging.anyway && !judging.reference && !judging.expectedStdout) throw refusalFor(doubt);
  return doubt ? [doubt] : [];
}

export const refusalFor = (doubt: Diagnostic) => errorOf('doubt', { doubt }).offering('go-on-anyway');
