// Gathers what speaks against a program in which no fault was found, and says what was checked.
import { diagnostic, isCode, type Diagnostic } from '../../base/diagnostics';
import { isC } from '../../input/language';
import type { Reproduction } from '../reproduce/attempt';
import { unverifiableConstructs } from './constructs';
import { raised } from './doubt';
import { agrees, type Interpreted } from './interpreted';
import { findInSource, placeOfFailure } from './places';
import { promisesNeeded } from './promises';
import { sanitizeTypes, type SanitizerReport } from './sanitizers';
import { askOtherCompiler, readsUnwrittenMemory } from './second-opinion';
import { compilerWarnings, dropsConst, openWarnings } from './warnings';

export async function suspicionsOf(
  found: Reproduction,
  interpretation: Interpreted,
  failed: SanitizerReport['failed'] = [],
): Promise<Diagnostic[]> {
  const { session, judge } = found;
  const isSource = isC(found.reproducer.language);
  // The interpreter checks all that the sanitizers do, and all the promises that IR can express.
  const isDefined = agrees(interpretation, judge.expected!);
  const lacksMemorySanitizer = failed.some(({ name }) => name === 'memory');
  const [warnings, other, readsUnwritten] = await Promise.all([
    isSource ? compilerWarnings(found) : [],
    askOtherCompiler(found, isDefined),
    lacksMemorySanitizer && !isDefined ? readsUnwrittenMemory(found) : undefined,
  ]);
  const warned = openWarnings(warnings, { interpreter: isDefined, memorySanitizer: !lacksMemorySanitizer });
  if (readsUnwritten) {
    const place = await placeOfFailure(found);
    return raised(diagnostic('reads-unwritten-memory', { warning: warned[0], place }), session);
  }

  const gaps = isDefined ? [] : failed.filter(({ name }) => name !== 'memory' || readsUnwritten === undefined);
  const cast = warnings.find(({ option }) => option === 'strict-aliasing')?.place;
  const isGcc = found.toolchain.family === 'gcc';
  // The interpreter runs clang's IR, which does not hold all that GCC assumes.
  const kept: Record<string, boolean> = {
    aliasing: isDefined && !(isGcc && (cast || !interpretation.tellsPointersApart)),
    constant: !dropsConst(warnings) && !findInSource(found, /\bconst_cast\b/),
    initialised: isDefined || !lacksMemorySanitizer,
    lifetime: !isGcc,
    padding: !isGcc || !findInSource(found, /\b(struct|class)\b/),
    pragma: false,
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
  const suspicions = [
    warned,
    await unverifiableConstructs(found),
    interpretation.suspicion ?? [],
    promises,
    disagreeing ? diagnostic('compilers-disagree', { compiler: 'the interpreter' }) : [],
    gaps.length > 0 ? diagnostic('sanitizers-did-not-run', { gaps: gaps.map(({ gap }) => gap) }) : [],
  ].flat();
  // The other compiler names no cause, so it adds nothing to one that is known.
  return [suspicions.length > 0 ? suspicions : (other.doubt ?? []), checked].flat();
}
