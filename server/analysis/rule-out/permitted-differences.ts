// Lists the ways in which a compiler is allowed to change a program's results.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { isC } from '../../input/language';
import { hasFloatingPoint, withStrictFloatingPoint } from '../../ir/text';
import { withFlags, type Attempt } from '../reproduce/attempt';
import { flagsFor } from './promises';

type Compile = Pick<Attempt, 'reproducer' | 'args'>;

/** A way in which the compiler may change a program's results, and the same case without it. */
interface PermittedDifference {
  doubt: Diagnostic;
  strict: Compile;
}

const fastMathFlag =
  /^-(Ofast|ffp-model=(fast|aggressive)|f(fast-math|unsafe-math-optimizations|(associative|reciprocal)-math|finite-math-only|no-signed-zeros|no-honor-(nans|infinities)|approx-func|cx-limited-range))$/;
const fastCodegenFlag = /^--?(enable-(unsafe|no-\w+(-zeros)?)-fp-math|fp-contract=fast)/;

/** Those that the case may be using. */
export function permittedDifferences({ reproducer, args }: Compile): PermittedDifference[] {
  const source = [reproducer, ...(reproducer.otherSources ?? [])].map(({ content }) => content.toString()).join('\n');
  const permitted = (what: string) => diagnostic('floating-point-freedom', { what });
  if (!isC(reproducer.language)) {
    if (reproducer.language !== 'll' || !hasFloatingPoint(source)) return [];
    const ir = withStrictFloatingPoint(reproducer.content.toString());
    const strict = {
      reproducer: { ...reproducer, content: Buffer.from(ir) },
      args: args.filter((arg) => !fastCodegenFlag.test(arg)),
    };
    const isSame = ir === reproducer.content.toString() && strict.args.length === args.length;
    return isSame ? [] : [{ doubt: permitted('a fast-math flag or contraction'), strict }];
  }

  const differences: PermittedDifference[] = [];
  const allArgs = new Set([...args, ...(reproducer.otherSources ?? []).flatMap((other) => other.args ?? [])]);
  const fast = [...allArgs].filter((arg) => fastMathFlag.test(arg));
  if (fast.length > 0 || /\b(float|double|_Float\d+|__fp16|float\d+_t)\b|\d\.\d|math\.h|cmath/.test(source)) {
    const precise = (arg: string) => (arg === '-Ofast' ? '-O3' : fast.includes(arg) ? [] : arg);
    const usesX87 = reproducer.compiler === 'gcc' && args.some((arg) => /^-m(32|fpmath=387)$/.test(arg));
    const what = usesX87 ? "the x87's excess precision" : 'contraction (-ffp-contract)';
    differences.push({
      doubt: permitted(fast.join(' ') || what),
      strict: withFlags({ reproducer, args }, (own) => [
        ...own.flatMap(precise),
        '-ffp-contract=off',
        ...(usesX87 ? ['-ffloat-store'] : []),
      ]),
    });
  }
  if (/\boperator\s+new\b/.test(source)) {
    const flags = flagsFor({ reproducer }, ['-fno-builtin', '-fno-allocation-dce']);
    differences.push({
      doubt: diagnostic('elided-allocation'),
      strict: withFlags({ reproducer, args }, (own) => [...own, ...flags]),
    });
  }
  const asksOptimiser = /\b(__OPTIMIZE(_SIZE)?__|__NO_INLINE__|__builtin_(constant_p|(dynamic_)?object_size))\b/.exec(
    source,
  );
  if (asksOptimiser) {
    const sizes = ['', 'dynamic_'].map((kind) => `-D__builtin_${kind}object_size(p,k)=((k)&2?0:(__SIZE_TYPE__)-1)`);
    const pinned = [
      '-U__OPTIMIZE__',
      '-U__OPTIMIZE_SIZE__',
      '-U__NO_INLINE__',
      '-D__builtin_constant_p(x)=0',
      ...sizes,
    ];
    differences.push({
      doubt: diagnostic('asks-optimiser', { name: asksOptimiser[0] }),
      strict: withFlags({ reproducer, args }, (own) => [...own, ...pinned]),
    });
  }
  return differences;
}
