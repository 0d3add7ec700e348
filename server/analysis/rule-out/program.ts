// Runs every check that could show a misbehaving program, and not the compiler, to be at fault.
import { diagnostic, isCode, type Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { isC } from '../../input/language';
import { detectWrongBehaviour } from '../judges/program';
import { reopened, type Attempt, type Reproduction } from '../reproduce/attempt';
import { localHeaders } from '../stages/headers';
import { unverifiableConstructs } from './constructs';
import { raised } from './doubt';
import { missingExtensions } from './instructions';
import { agrees, interpretProgram } from './interpreted';
import { permittedDifferences } from './permitted-differences';
import { findInSource, placeOfFailure } from './places';
import { promisesNeeded } from './promises';
import { sanitize, sanitizeTypes } from './sanitizers';
import { askOtherCompiler, readsUnwrittenMemory } from './second-opinion';
import { compilerWarnings, dropsConst, openWarnings } from './warnings';

/** Throws for a fault of the program. Returns the suspicions that remain, and a note of what was checked. */
export async function ruleOutProgram(given: Reproduction): Promise<Diagnostic[]> {
  const { session, judge } = given;
  // The checks read and edit the local headers too.
  const headers = await localHeaders(given.reproducer, given.args, given.toolchain, session);
  const found = Object.keys(headers).length > 0 ? { ...given, reproducer: { ...given.reproducer, headers } } : given;
  const isSource = isC(found.reproducer.language);
  const faults = await ruleOutProcessor(found);
  const sanitized = isSource ? await sanitize(found) : undefined;
  faults.push(...raised(sanitized?.fault, session));
  const interpretation = await interpretProgram(found);
  if (!sanitized?.isUndefined) faults.push(...raised(interpretation.fault, session));
  for (const { doubt, strict } of permittedDifferences(found)) {
    const chain = await reopened({ ...found, ...strict });
    const diagnosis = chain && (await detectWrongBehaviour(chain.whole, await chain.whole.compile({}), session));
    if (diagnosis && 'correct' in diagnosis) faults.push(...raised(doubt, session));
  }
  if (faults.length > 0) return faults;

  // The interpreter checks all that the sanitizers do, and all the promises that IR can express.
  const isDefined = agrees(interpretation, judge.expected!);
  const failed = sanitized?.failed ?? [];
  const lacksMemorySanitizer = failed.some(({ name }) => name === 'memory');
  const [warnings, other, readsUnwritten] = await Promise.all([
    isSource ? compilerWarnings(found) : [],
    askOtherCompiler(found, isDefined),
    lacksMemorySanitizer && !isDefined ? readsUnwrittenMemory(found) : undefined,
  ]);
  const warned = openWarnings(warnings, { interpreter: isDefined, memorySanitizer: !lacksMemorySanitizer });
  if (readsUnwritten)
    return [
      ...raised(
        diagnostic('reads-unwritten-memory', { warning: warned[0], place: await placeOfFailure(found) }),
        session,
      ),
    ];

  const gaps = isDefined ? [] : failed.filter(({ name }) => name !== 'memory' || readsUnwritten === undefined);
  const cast = warnings.find(({ option }) => option === 'strict-aliasing')?.place;
  const isGcc = found.toolchain.family === 'gcc';
  // The interpreter runs clang's IR, which does not hold all that GCC assumes.
  const kept: Record<string, boolean> = {
    aliasing: isDefined && !(isGcc && (cast || !interpretation.tellsPointersApart)),
    constant: !dropsConst(warnings) && !findInSource(found, /\bconst_cast\b/),
    initialised: isDefined || !lacksMemorySanitizer,
    lifetime: !isGcc,
    overflow: isDefined || !failed.some(({ name }) => name === 'undefined'),
  };
  const isKept = (promise: string) => kept[promise] ?? isDefined;
  let promises = await promisesNeeded(found, isKept, cast ?? interpretation.doubtfulPlace);
  const aliasing = promises.find((it) => isCode(it, 'needs-promise') && it.data.promise === 'aliasing');
  const types = aliasing && isSource ? await sanitizeTypes(found) : undefined;
  if (types?.fault) return raised(types.fault, session);
  if (types) promises = promises.filter((it) => it !== aliasing);

  const checked = diagnostic('program-checked', {
    agreeing: [isDefined ? 'the interpreter' : [], other.agreeing ?? []].flat(),
    isSource,
    unchecked: [
      isDefined ? [] : failed.map(({ gap }) => gap),
      interpretation.gap ? `a run in the interpreter (${interpretation.gap})` : [],
      isSource && !other.agreeing && !other.doubt ? 'a build by another compiler (none can build and run it here)' : [],
    ].flat(),
  });
  const disagreeing = interpretation.behaviour && !isDefined && !other.agreeing && !other.doubt;
  return [
    warned,
    await unverifiableConstructs(found),
    interpretation.suspicion ?? [],
    promises,
    other.doubt ?? [],
    disagreeing ? diagnostic('compilers-disagree', { compiler: 'the interpreter' }) : [],
    gaps.length > 0 ? diagnostic('sanitizers-did-not-run', { gaps: gaps.map(({ gap }) => gap) }) : [],
    checked,
  ].flat();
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
