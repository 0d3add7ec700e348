// Decides what becomes of a sign that the reproducer, and not the compiler, is at fault.
import type { Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Code } from '../../base/diagnostics/messages';
import { isUserDefined } from '../../input/case/judging';
import type { Session } from '../session';

/** Each shows that the failure proves nothing against the compiler. */
const faults: Code[] = [
  'undefined-behaviour',
  'undefined-in-ir',
  'reads-unwritten-memory',

  'invisible-difference',
  'nan-sign',
  'suspect-denial',
  'missing-extensions',
  'fails-without-passes',
];

/** Differences that the language permits, and that the user can still define to be a failure. */
const permitted: Code[] = ['depends-on-addresses', 'floating-point-freedom', 'asks-optimiser', 'elided-allocation'];

/** Each leaves too little evidence to blame the compiler, unless the user has said what is right. */
const suspicions: Code[] = [
  'needs-promise',
  'unverifiable',
  'behaviour-is-open',
  'compiler-warning',
  'compilers-disagree',
  'both-compilers-fail',
  'sanitizers-did-not-run',
];

export const blamesProgram = ({ code }: Diagnostic) => [...faults, ...permitted].includes(code as Code);

/** Whether the failure cannot even be called likely. */
export const leavesNoEvidence = (it: Diagnostic, { judging }: Session) =>
  isUserDefined(judging) ? faults.includes(it.code as Code) : blamesProgram(it) || isSuspicion(it);

export const isSuspicion = ({ code }: Diagnostic) => suspicions.includes(code as Code);

export const mayGoOn = ({ judging }: Session) => judging.anyway || isUserDefined(judging);

/** A fault ends the run, unless the user has said what the program should do, or to go on. Then it heads the report. */
export function raised(fault: Diagnostic | undefined, session: Session): Diagnostic[] {
  if (fault && !mayGoOn(session)) throw refusalFor(fault);
  return fault ? [fault] : [];
}

export const refusalFor = (doubt: Diagnostic) => errorOf('doubt', { doubt }).offering('go-on-anyway');
