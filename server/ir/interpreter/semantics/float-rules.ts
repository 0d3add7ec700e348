// The rules that all floating-point operations share: fast-math flags, NaNs and denormals.
import { floatFormats, type FloatFormat } from '../../floats';
import { calleeOf, intType, scalarOf, type Attributes, type Operation, type Type } from '../../model';
import { hasOldFreedom } from '../machine/rules';
import type { Run } from '../machine/run';
import { denormalFlushing, denormalModes } from '../machine/settings';
import { notModelled } from '../machine/stop';
import { anyValue, MAYBE_POISON, NAN, poison, vague, Vague, type Bits } from '../machine/vague';
import { either, traitsOf, withTraits, type Scalar } from '../machine/values';
import { inheritedTraits, onNumbers, widthOf, type Context, type LaneSemantics } from './lifting';

export function formatOf(type: Type): FloatFormat | undefined {
  const scalar = scalarOf(type);
  return scalar.kind === 'float' ? floatFormats[scalar.name] : undefined;
}

export const hasFlag = ({ flags }: Operation, flag: string) => flags.includes(flag) || flags.includes('fast');

/** From LLVM 23, `nsz` never frees the sign of a result, nor that of the operands of a minimum or maximum. */
export const hasOldNsz = (run: Run) => hasOldFreedom(run, 22);

/** What `nnan`, `ninf` and `nsz` make of an operand or a result. */
export function flagFilter(
  operation: Operation,
  format: FloatFormat | undefined,
  freesSign: (run: Run) => boolean = () => true,
) {
  const [nnan, ninf] = [hasFlag(operation, 'nnan'), hasFlag(operation, 'ninf')];
  const hasNsz = hasFlag(operation, 'nsz');
  if (!format || !(nnan || ninf || hasNsz)) return undefined;
  return (run: Run, given: Scalar): Scalar => {
    if (given === poison) return given;
    const [value, nsz] = [run.concrete(given as Bits), hasNsz && freesSign(run)];
    if (typeof value === 'bigint') {
      if ((nnan && format.isNan(value)) || (ninf && format.isInfinite(value))) return poison;
      if (!nsz || !format.isZero(value)) return value;
      return run.coversAll ? vague(0n, format.signBit) : run.choose(2) ? value ^ format.signBit : value;
    }
    if (value.traits & NAN) return nnan ? poison : value;
    const mayBeSpecial = (nnan || ninf) && format.magnitude(value.known | value.open) >= format.infinity;
    const open = nsz && format.isZero(value.known) ? value.open | format.signBit : value.open;
    return vague(value.known, open, value.traits | (mayBeSpecial ? MAYBE_POISON : 0));
  };
}

/** Applies the operation's `nnan`, `ninf` and `nsz` around it. */
export function withFlags(operation: Operation, lane: LaneSemantics): LaneSemantics {
  const isExtreme = /min|max/.test(calleeOf(operation) ?? '');
  const freesOperand = (run: Run) => operation.opcode !== 'fcmp' && (!isExtreme || hasOldNsz(run));
  const filters = operation.operands.map(({ type }) => flagFilter(operation, formatOf(type), freesOperand));
  const last = flagFilter(operation, formatOf(operation.type), hasOldNsz);
  if (!last && !filters.some(Boolean)) return lane;
  return (run, operands) => {
    const filtered = operands.map((operand, index) => filters[index]?.(run, operand) ?? operand);
    const result = lane(run, filtered);
    return last?.(run, result) ?? result;
  };
}

/** A NaN that arithmetic gives. Its sign and payload are open, and it is quiet unless an operand was not. */
function resultNan(run: Run, format: FloatFormat, nans: bigint[], mayBeSignalling: boolean): Bits {
  const quiet = format.infinity | format.quietBit;
  if (!run.coversAll) {
    const chosen = run.choose(nans.length + 1);
    return format.magnitude(nans[chosen] ?? quiet) | quiet | (run.choose(2) ? format.signBit : 0n);
  }
  const known = mayBeSignalling ? format.infinity : quiet;
  return new Vague(known, (format.signBit | format.fractionMask) & ~known, NAN);
}

/** The modes of results and of operands, as `"denormal-fp-math"` spells them. LLVM 23 has `denormal_fpenv` instead. */
function denormalModesOf(attributes: Attributes | undefined, isFloat: boolean): string[] {
  const listed = attributes?.get('denormal_fpenv')?.split(/\s*,\s*/) ?? [];
  const general = listed.find((it) => !it.includes(':')) ?? attributes?.get('denormal-fp-math');
  const ofFloat = listed.find((it) => it.includes(':'))?.replace(/.*:/, '') ?? attributes?.get('denormal-fp-math-f32');
  const modes = ((isFloat && ofFloat) || general || 'ieee').split(/[,|]/);
  return modes.map((mode) => mode.trim().replace(/^(preserve|positive)-?/, '$1-'));
}

/** What the denormal mode makes of a denormal result (side 0) or operand (side 1). */
function flusher({ within }: Context, format: FloatFormat | undefined, side: 0 | 1) {
  const modes = denormalModesOf(within?.attributes, format === floatFormats.float);
  const mode = modes[side] ?? modes[0];
  if (!format || mode === 'ieee') return undefined;
  return (run: Run, value: bigint): bigint => {
    if (!format.isDenormal(value)) return value;
    const setting = () => run.options.world.value(denormalFlushing(side ? 'operands' : 'results'), intType(2));
    const actual = mode === 'dynamic' ? (denormalModes[Number(setting())] ?? 'ieee') : mode;
    return actual === 'ieee' ? value : actual === 'preserve-sign' ? value & format.signBit : 0n;
  };
}

/**
 * Gives a function of floats' bits the rules that all arithmetic shares: fast-math flags, NaN results and denormals.
 * `compute` gives each result that is allowed.
 */
export function arithmetic(
  operation: Operation,
  context: Context,
  compute: (operands: bigint[], run: Run) => Scalar[],
): LaneSemantics {
  const formats = operation.operands.map(({ type }) => formatOf(type));
  const [format, bits] = [formatOf(operation.type), widthOf(operation.type)];
  const flushOperands = formats.map((it) => flusher(context, it, 1));
  const flushResult = flusher(context, format, 0);
  const flushes = flushResult !== undefined || flushOperands.some(Boolean);
  const canonicalizes = calleeOf(operation)?.startsWith('@llvm.canonicalize');
  const isFold = /^f(add|sub)$/.test(operation.opcode);
  const licence = ['reassoc', 'arcp', 'afn', ...(isFold ? [] : ['contract'])].find((flag) => hasFlag(operation, flag));
  const attribute = ['unsafe-fp-math', 'approx-func-fp-math'].find(
    (it) => context.within?.attributes.get(it) === 'true',
  );
  const ownFreedom =
    (licence && `the fast-math flag ${licence}`) ||
    (attribute && `"${attribute}"`) ||
    (context.instruction?.metadata.has('fpmath') && '!fpmath');
  const isAccumulation = /^f(add|sub|mul)$/.test(operation.opcode) || /^@llvm\.fmuladd/.test(calleeOf(operation) ?? '');
  // A callee may be inlined into the loop.
  const isReordered = (run: Run) => isAccumulation && run.frames.some(({ code }) => code.hasReorderableLoop);

  const exact = (operands: bigint[], run: Run): Scalar => {
    if (operands.some((it, at) => formats[at]?.isValid(it) === false)) notModelled('x86_fp80 bits that are no number');
    // Only these are sure to flush.
    const flushesHere = flushes && (run.coversAll || operation.opcode === 'fcmp' || canonicalizes);
    let results = compute(flushesHere ? operands.map((it, at) => flushOperands[at]?.(run, it) ?? it) : operands, run);
    if (flushes && run.coversAll) {
      // Arithmetic that changes nothing may be left out, and then flushes nothing.
      if (operation.opcode !== 'fcmp') results = [...results, ...compute(operands, run)];
      if (flushResult)
        results = results.flatMap((it): Scalar[] => (typeof it === 'bigint' ? [it, flushResult(run, it)] : [it]));
    }
    if (flushResult && canonicalizes && !run.coversAll) results = [flushResult(run, results[0] as bigint)];
    const finish = (result: Scalar) => {
      if (typeof result !== 'bigint' || !format?.isNan(result)) return result;
      const nans = operands.flatMap((it, at) => (formats[at]?.isNan(it) ? [format.convert(it, formats[at])] : []));
      const mayBeSignalling = operands.some((it, at) => formats[at]?.isNan(it) && !(it & formats[at].quietBit));
      return resultNan(run, format, nans, mayBeSignalling);
    };
    if (results.length === 1) return finish(results[0]!);
    return run.coversAll
      ? results.map(finish).reduce((a, b) => either(a, b, bits))
      : finish(results[run.choose(results.length)]!);
  };
  const canPoison = /^fpto[su]i$/.test(operation.opcode) || operation.flags.includes('nneg');
  const lane = onNumbers(bits, exact, () => anyValue(bits, canPoison ? MAYBE_POISON : 0));

  return withFlags(operation, (run, operands) => {
    if (!run.coversAll) return lane(run, operands);
    const freedom = format && (ownFreedom || (isReordered(run) && 'a loop whose sums the vectoriser may reorder'));
    if (freedom) {
      run.blindSpot = freedom;
      return anyValue(bits, MAYBE_POISON);
    }
    if (!operands.some((it) => traitsOf(it) & NAN)) return lane(run, operands);
    // One NaN stands for all: a signalling one, if it may be, as that allows the most.
    const withOneNan = operands.map((it) => (it instanceof Vague && it.traits & NAN ? it.known | (it.open & 1n) : it));
    return withTraits(lane(run, withOneNan), inheritedTraits(operands), bits);
  });
}
