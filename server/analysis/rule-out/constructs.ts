// Finds the constructs whose correct use no check can establish.
import type { Token } from '../../base/cpp-source';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { DataOf } from '../../base/diagnostics/messages';
import { isC, isCxx } from '../../input/language';
import { matches } from '../judges/program/behaviour';
import type { Reproduction } from '../reproduce/attempt';
import { allSources, definitionsOf, findInSource, placeIn, tryWithoutOptimising, type Located } from './places';
import { driversFor, runBuiltWith } from './source-build';

interface Construct {
  name: DataOf<'unverifiable'>['construct'];
  pattern: RegExp;
  /** Only the function that holds it can go wrong by it. */
  isLocal?: boolean;
}

const constructs: Construct[] = [
  { name: 'setjmp', pattern: /\b(_{0,2}(builtin_)?(sig)?setjmp|vfork|(get|swap)context)\s*\(/, isLocal: true },
  // An empty template is only a barrier, and a label after a declaration is no code.
  {
    name: 'assembly',
    pattern: /(?<!\)\s*)\b(__)?asm(__)?\b(?![\w\s]*\(?\s*""\s*[:),])|\)\s*(__)?asm(__)?[\w\s]*\(\s*"[^"]*[\s%]/,
    isLocal: true,
  },
  {
    name: 'clock',
    pattern:
      /(?<![.>])\b(clock|clock_gettime|gettimeofday|getrusage|timespec_get|omp_get_wtime|_*rdtscp?|__builtin_readcyclecounter)\s*\(|\btime\s*\(\s*(0|NULL|nullptr|&|ptr)|::now\s*\(/,
  },
  { name: 'signal', pattern: /\b(signal|sigaction)\s*\((?![^;]*SIG_(IGN|DFL))/ },
  { name: 'frames', pattern: /\b(__builtin_(frame|return)_address|backtrace)\s*\(/ },
  { name: 'openmp', pattern: /#\s*pragma\s+omp\s+(parallel|task|teams|simd)\b/ },
  { name: 'rounding', pattern: /\b(fesetround|fesetenv)\s*\(/ },
  { name: 'environment', pattern: /\b(fe(test|enable)except|_mm_[gs]etcsr|_MM_SET_\w+_MODE)\s*\(/ },
  { name: 'precision', pattern: /\b(__builtin_powi[fl]?|_Complex|complex|__complex__)\b(?!\.h|>)/, isLocal: true },
];

export async function unverifiableConstructs(found: Reproduction): Promise<Diagnostic[]> {
  const isOneFile = !found.reproducer.otherSources?.length || !isC(found.reproducer.language);
  const differing = isOneFile ? undefined : ((await differingDefinitions(found)) ?? (await dependsOnLinkOrder(found)));
  const doubts = differing ? [differing] : [];
  const keepsRounding =
    found.args.some((arg) => /^-f(rounding-math|fp-model=strict)$/.test(arg)) ||
    findInSource(found, /(\b_Pragma\s*\(\s*"\s*STDC\s+)?FENV_ACCESS\s+ON/);
  for (const { name, pattern, isLocal } of constructs) {
    const place = findInSource(found, pattern);
    if (!place || (name === 'rounding' && keepsRounding) || (isLocal && (await failsElsewhere(found, pattern))))
      continue;
    doubts.push(diagnostic('unverifiable', { construct: name, place }));
  }
  return doubts;
}

const textOf = (tokens: Token[]) => tokens.map(({ text }) => text).join(' ');

/** Whether the failure remains when no function that uses the construct is optimised. */
async function failsElsewhere(found: Reproduction, pattern: RegExp): Promise<boolean> {
  const inMacro = new RegExp(`^\\s*#\\s*define(?:.*\\\\\\n)*.*(?:${pattern.source})`, 'm');
  const users = (await definitionsOf(found)).filter(({ tokens }) => pattern.test(textOf(tokens)));
  return users.length > 0 && !findInSource(found, inMacro) && (await tryWithoutOptimising(users, found)) === 'fail';
}

/** Functions, and in C++ classes, that two files define in different ways. */
async function differingDefinitions(found: Reproduction): Promise<Diagnostic | undefined> {
  const hasClasses = isCxx(found.reproducer.language);
  const first = new Map<string, Located>();
  for (const definition of await definitionsOf(found)) {
    const { file, head, tokens } = definition;
    const name = textOf(head).replace(/\b(extern|_*inline_*) /g, '');
    if (/\b(static|weak)\b/.test(name) || !(hasClasses || name.endsWith(')'))) continue;
    const other = first.get(name) ?? definition;
    first.set(name, other);
    if (other.file === file || textOf(other.tokens.slice(other.head.length)) === textOf(tokens.slice(head.length)))
      continue;
    const place = [other, definition].map((it) => placeIn(found, it.file, it.tokens[0]!.line)).join(' and ');
    return diagnostic('unverifiable', { construct: 'definitions', place });
  }
  return undefined;
}

async function dependsOnLinkOrder(found: Reproduction): Promise<Diagnostic | undefined> {
  const [last, ...others] = allSources(found)
    .toReversed()
    .map(({ name, language, content }) => ({ name, language, content }));
  const reproducer = { ...found.reproducer, ...last!, otherSources: others };
  const reversed = await runBuiltWith(driversFor(found, 'clang', 'gcc').slice(0, 1), ['-O0'], { ...found, reproducer });
  return reversed && !matches(reversed.run, found.judge.expected!)
    ? diagnostic('unverifiable', { construct: 'order' })
    : undefined;
}
