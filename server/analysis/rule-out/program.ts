// Tests every cause other than the compiler that could make a program misbehave.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { isC } from '../../input/language';
import { definesMain } from '../../ir/text';
import { detectWrongBehaviour } from '../judges/program';
import { faultOf, interpreted } from '../judges/refinement/programs';
import { reopened, withFlags, type Attempt, type Reproduction } from '../reproduce/attempt';
import { raised } from './doubt';
import { missingExtensions } from './instructions';
import { permittedDifferences } from './permitted-differences';
import { sanitize, typePunning } from './sanitizers';

export async function ruleOutProgram(found: Reproduction): Promise<Diagnostic[]> {
  const { session } = found;
  const warnings = await ruleOutProcessor(found);
  const isSource = isC(found.reproducer.language);
  if (isSource) {
    const { fault, gaps, isUndefined } = await sanitize(found);
    warnings.push(...raised(fault, session));
    if (!isUndefined && gaps.length > 0) warnings.push(diagnostic('sanitizers-did-not-run', { gaps }));
  }
  warnings.push(...raised(faultInIr(found), session));
  for (const { doubt, strict } of permittedDifferences(found)) {
    const chain = await reopened({ ...found, ...strict });
    const diagnosis = chain && (await detectWrongBehaviour(chain.whole, await chain.whole.compile({}), session));
    if (diagnosis && 'correct' in diagnosis) warnings.push(...raised(doubt, session));
  }
  return isSource ? [...warnings, ...(await tryLenientFlags(found))] : warnings;
}

/** For a program whose reference is unsound. Undefined where the sanitizers add nothing. */
export async function undefinedBehaviourIn(attempt: Attempt): Promise<Diagnostic | undefined> {
  const sanitized = isC(attempt.reproducer.language) ? await sanitize(attempt) : undefined;
  return sanitized?.isUndefined ? sanitized.fault : faultInIr(attempt);
}

export function faultInIr({ chain, session }: Attempt): Diagnostic | undefined {
  const { input } = chain.whole;
  const fault = definesMain(input) ? faultOf(interpreted(input, session)) : undefined;
  return fault ? diagnostic('undefined-in-ir', { fault }) : undefined;
}

async function ruleOutProcessor(found: Reproduction): Promise<Diagnostic[]> {
  const { runner, anyway } = found.session.judging;
  const missing = found.judge.signal === 'SIGILL' && !runner?.length ? await missingExtensions(found) : [];
  if (missing.length === 0) return [];
  const cause = diagnostic('missing-extensions', { missing: missing.slice(0, 8) });
  if (!anyway) throw errorOf('needs-other-processor', { cause });
  return [cause];
}

/** Each makes a kind of undefined behaviour defined. */
const lenientFlags = ['-fno-strict-aliasing', '-fwrapv'];

async function tryLenientFlags(found: Reproduction): Promise<Diagnostic[]> {
  const flags = lenientFlags.filter((flag) => !found.args.includes(flag));
  const warnings = await found.session.runner.map(flags, async (flag) => {
    const chain = await reopened({ ...found, ...withFlags(found, (args) => [...args, flag]) });
    if (!chain || (await found.judge.trial(chain.whole, {})).outcome !== 'pass') return [];
    const cast = flag === '-fno-strict-aliasing' && (await typePunning(found));
    return cast
      ? raised(diagnostic('breaks-aliasing', { cast }), found.session)
      : [diagnostic('passes-with-flag', { flag })];
  });
  return warnings.flat();
}
