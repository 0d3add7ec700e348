// The table of the intrinsics that the interpreter models.
import type { Operation } from '../../model';
import { nullPointer, Pointer } from '../machine/objects';
import type { Run, Semantics } from '../machine/run';
import { exit, notModelled, undefinedBehaviour, unsure } from '../machine/stop';
import type { Bits } from '../machine/vague';
import { nothing, type Value } from '../machine/values';
import { isNonNull, requireDefined } from '../semantics/attributes';
import { floatIntrinsics } from '../semantics/floats';
import { integerIntrinsics } from '../semantics/integer-intrinsics';
import { each, type Context, type Definition } from '../semantics/lifting';
import { fixedNumber, memoryIntrinsics } from '../semantics/memory';
import { ptrmask } from '../semantics/pointers';
import { vectorIntrinsics } from '../semantics/vectors';

/** Whether what an operand bundle of `llvm.assume` states is true, or undefined if that is open. */
function holds(run: Run, tag: string, [value, first, second]: Value[]): boolean | undefined {
  if (tag === 'ignore' || tag === 'cold') return true;
  if (!/^(noundef|nonnull|align|dereferenceable)$/.test(tag)) notModelled(`the assumption "${tag}"`);
  requireDefined(run, value!, (problem) => `assumes "${tag}" of ${problem}`);
  if (tag === 'noundef') return true;
  if (tag === 'nonnull') return isNonNull(run, value as Bits);
  const amount = Number(fixedNumber(run, first!, 'amount'));
  if (tag === 'dereferenceable')
    return amount === 0 || !!run.memory.locate(value!, amount, 1, 'assumes that it can read');
  if (!(value instanceof Pointer) || !Number.isInteger(Math.log2(amount))) return undefined;
  return run.memory.isAligned(value.movedTo(value.address - fixedNumber(run, second ?? 0n, 'offset')), amount);
}

const assume: Definition =
  ({ call }) =>
  (run, [condition, ...rest]) => {
    if (condition !== 1n) requireDefined(run, condition!, (problem) => `assumes ${problem}`);
    if (!fixedNumber(run, condition!, 'condition')) undefinedBehaviour('assumes what is false');
    for (const { tag, operands } of call!.bundles) {
      const isTrue = holds(run, tag, rest.splice(0, operands.length));
      if (!isTrue) (isTrue === false ? undefinedBehaviour : unsure)(`assumes "${tag}", which does not hold`);
    }
    return nothing;
  };

const identity: Definition = () => (_, operands) => operands[0]!;
const noEffect: Definition = () => () => nothing;

const intrinsics: Record<string, Definition> = {
  ...integerIntrinsics,
  ...floatIntrinsics,
  ...vectorIntrinsics,
  ...memoryIntrinsics,
  ptrmask,
  assume,
  ...each('expect expect.with.probability ssa.copy threadlocal.address arithmetic.fence', () => identity),
  ...each('dbg.value dbg.declare dbg.assign dbg.label pseudoprobe fake.use noalias.scope.decl', () => noEffect),
  ...each('donothing sideeffect prefetch stackrestore', () => noEffect),
  stacksave: () => () => nullPointer,
  'is.constant': () => (run) => (run.coversAll ? BigInt(run.choose(2)) : 0n),
  ...each('trap ubsantrap', () => () => () => exit('SIGILL')),
};

export function intrinsicCall(callee: string, operation: Operation, context: Context): Semantics {
  // @llvm.experimental.vector.reverse.v4i32 → vector.reverse
  const name = callee
    .replace(/^@llvm\.(experimental\.)?/, '')
    .replace(/(\.((nx)?v\d+)?([ipf]\d+(i8)?|bf16|ppcf128))+$/, '');
  if (!Object.hasOwn(intrinsics, name))
    notModelled(
      `@llvm.${name.replace(/^(x86|aarch64|arm|amdgcn|nvvm|riscv|ppc|vp|coro|matrix|constrained)\..*/, '$1.*')}`,
    );
  if (name !== 'assume' && operation.call!.bundles.length > 0) notModelled('operand bundles on an intrinsic');
  return intrinsics[name]!(operation, context);
}
