// Looks for faults of a misbehaving program, which clear the compiler.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { isC } from '../../input/language';
import { detectWrongBehaviour } from '../judges/program';
import { reopened, type Attempt, type Reproduction } from '../reproduce/attempt';
import { localHeaders } from '../stages/headers';
import { raised } from './doubt';
import { missingExtensions } from './instructions';
import { interpretProgram } from './interpreted';
import { permittedDifferences } from './permitted-differences';
import { sanitize } from './sanitizers';
import { suspicionsOf } from './suspicions';

/** Throws for a fault of the program. Returns the suspicions that remain, and a note of what was checked. */
export async function ruleOutProgram(given: Reproduction): Promise<Diagnostic[]> {
  const { session } = given;
  // The checks read and edit the local headers too.
  const headers = await localHeaders(given.reproducer, given.args, given.toolchain, session);
  const found = Object.keys(headers).length > 0 ? { ...given, reproducer: { ...given.reproducer, headers } } : given;
  const isSource = isC(found.reproducer.language);
  const faults = await ruleOutProcessor(found);
  const sanitized = isSource ? await sanitize(found) : undefined;
  faults.push(...raised(sanitized?.fault, session));
  // On a large program the other checks take many compiles, and a counterexample from a real call settles them all.
  const narrowed =
    given.quickly && faults.length === 0 && given.chain.first.refinable && (await given.chain.narrowed?.(given.judge));
  if (narrowed && (await narrowed.standalone())?.confirmed) return [];
  const interpretation = await interpretProgram(found);
  if (!sanitized?.isUndefined) faults.push(...raised(interpretation.fault, session));
  for (const { doubt, strict } of permittedDifferences(found)) {
    const chain = await reopened({ ...found, ...strict });
    const diagnosis = chain && (await detectWrongBehaviour(chain.whole, await chain.whole.compile({}), session));
    if (diagnosis && 'correct' in diagnosis) faults.push(...raised(doubt, session));
  }
  return faults.length > 0 ? faults : suspicionsOf(found, interpretation, sanitized?.failed);
}

/** Undefined behaviour that a sanitizer or the interpreter finds, which needs no failure to compare with. */
export async function undefinedBehaviourIn(attempt: Attempt): Promise<Diagnostic | undefined> {
  const sanitized = isC(attempt.reproducer.language) ? await sanitize(attempt) : undefined;
  return sanitized?.isUndefined ? sanitized.fault : (await interpretProgram(attempt)).fault;
}

async function ruleOutProcessor(found: Reproduction): Promise<Diagnostic[]> {
  const { runner, anyway } = found.session.judging;
  const missing = found.judge.signal === 'SIGILL' && !runner?.length ? await missingExtensions(found) : [];
  if (missing.length === 0) return [];
  const cause = diagnostic('missing-extensions', { missing: missing.slice(0, 8) });
  if (!anyway) throw errorOf('needs-other-processor', { cause });
  return [cause];
}
