// Finds the promises of the program that the failure needs, by taking each one back.
import { diagnostic } from '../../base/diagnostics';
import type { DataOf } from '../../base/diagnostics/messages';
import { isC } from '../../input/language';
import { withFlags, type Reproduction } from '../reproduce/attempt';
import { findInSource, placeOfFailure, tryChanged, withText } from './places';

interface Assumption {
  name: DataOf<'needs-promise'>['promise'];
  /** Shows that a source makes the promise. Every source does where there is none. */
  madeBy?: RegExp;
  /** The flags that take it back. Without any, the text that `madeBy` matches is replaced. */
  flags?: string[];
  replacement?: string;
  /** The token to point at in the function that goes wrong. */
  at?: RegExp;
}

const inSource: Assumption[] = [
  { name: 'aliasing', flags: ['-fno-strict-aliasing'] },
  { name: 'restrict', madeBy: /\b(__)?restrict(__)?\b/g },
  { name: 'progress', flags: ['-fno-finite-loops'], at: /^(while|for|goto)$/ },
  {
    name: 'attribute',
    madeBy:
      /(?<=__attribute(?:__)?\s*\(\((?:[^;{}()]|\([^()]*\))*|\[\[[^\]]*gnu::)\b(__)?(const|pure|malloc|leaf|noreturn|returns_nonnull)(__)?\b/g,
    replacement: 'unused',
  },
  {
    name: 'assumption',
    madeBy: /\b__builtin_assume(_separate_storage|_dereferenceable)?\b|\b__assume\b/g,
    replacement: '(void)',
  },
  { name: 'assumption', madeBy: /(?<=\[[\w\s]*)\bstatic\b|\[\[\s*(\w+::)?assume\b[^;]*\]\]/g },
  {
    name: 'pragma',
    madeBy:
      /(#\s*pragma\s+|\b_Pragma\s*\(\s*")(clang (loop|fp)|GCC ivdep|ivdep|float_control|STDC (FP_CONTRACT|CX_LIMITED_RANGE))\b(.*"\s*\)|.*)/g,
  },
  {
    name: 'padding',
    madeBy: /\b(memcmp|fwrite|union)\b|\b(char|u?int8_t)\s*(const\s*)?\*\s*(\)|\w+\s*=)/g,
    flags: ['-fno-tree-sra'],
  },
  {
    name: 'library',
    flags: ['-fno-builtin', '-fno-allocation-dce'],
    at: /^([mc]alloc|realloc|aligned_alloc|new|errno)$/,
  },
  { name: 'constant', madeBy: /(?<![(,]\s*)\bconst\s+(?=[\w:<> ]+\s*[=[{;])/g },
  { name: 'initialised', flags: ['-ftrivial-auto-var-init=zero'] },
  { name: 'lifetime', madeBy: /\bnew\b|~\w+\s*\(|\bconstruct_at\b/g, flags: ['-fno-lifetime-dse'] },
  { name: 'overflow', flags: ['-fwrapv'] },
];

const inIr: Assumption[] = [
  { name: 'aliasing', madeBy: /, !(tbaa|alias\.scope|noalias) !\d+/g },
  { name: 'restrict', madeBy: / noalias(?=[ ,)])/g },
  {
    name: 'progress',
    madeBy: /(?<=^attributes .*) (mustprogress|willreturn)\b|(?<=llvm\.loop\.)mustprogress/gm,
    replacement: ' ',
  },
];

/** Without those that only GCC has, where the compiler is clang. */
export const flagsFor = ({ reproducer }: Pick<Reproduction, 'reproducer'>, flags: string[]) =>
  flags.filter((flag) => reproducer.compiler === 'gcc' || !flag.endsWith('-dce'));

/** Those of them that `isKept` does not vouch for, and without which the failure goes. */
export async function promisesNeeded(
  found: Reproduction,
  isKept: (name: Assumption['name']) => boolean,
  knownPlace?: string,
) {
  const assumptions = isC(found.reproducer.language) ? inSource : inIr;
  const made = assumptions.filter(({ name, madeBy }) => !isKept(name) && (!madeBy || findInSource(found, madeBy)));
  const needed = await found.session.runner.map(made, async ({ name, madeBy, flags, replacement = '', at }) => {
    const without = flags
      ? withFlags(found, (args) => [...args, ...flagsFor(found, flags)])
      : withText(found, (text) => text.replace(madeBy!, replacement));
    if ((await tryChanged(found, without)) !== 'pass') return [];
    const place =
      (name !== 'progress' && knownPlace) || (madeBy ? findInSource(found, madeBy) : await placeOfFailure(found, at));
    return [diagnostic('needs-promise', { promise: name, flag: flags?.[0], place })];
  });
  return needed.flat();
}
