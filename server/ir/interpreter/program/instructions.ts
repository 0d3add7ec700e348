// The table of the instructions that the interpreter models.
import { scalarOf, type Operation } from '../../model';
import { call } from '../calls';
import { pointerFrom, recut } from '../machine/bytes';
import type { Run, Semantics } from '../machine/run';
import { notModelled, undefinedBehaviour } from '../machine/stop';
import { anyValue, casesOf, MAYBE_POISON, poison, UNDEF, Vague, type Bits } from '../machine/vague';
import { either, mapScalars, mayBePoison, scalarsOf, withTraits, type Scalar, type Value } from '../machine/values';
import { flagFilter, formatOf } from '../semantics/float-rules';
import { floatInstructions } from '../semantics/floats';
import { integerInstructions } from '../semantics/integers';
import { lanewise, widthOf, type Context, type Definition } from '../semantics/lifting';
import { memoryInstructions } from '../semantics/memory';
import { pointerInstructions } from '../semantics/pointers';
import { vectorInstructions } from '../semantics/vectors';

function frozen(run: Run, value: Scalar, bits: number): Scalar {
  if (value !== poison && !(value instanceof Vague)) return value;
  run.hasFrozen ||= value === poison || (value.traits & UNDEF) !== 0;
  const open = mayBePoison(value) ? anyValue(bits) : (value as Vague);
  if (!run.coversAll) return run.settle(open);
  const cases = casesOf(open, 2);
  return cases ? cases[run.choose(cases.length)]! : new Vague(open.known, open.open, open.traits & ~UNDEF);
}

const select: Definition = (operation, { layout }) => {
  const { type } = operation;
  const filter = flagFilter(operation, formatOf(type));
  const choose = (run: Run, [given, a, b]: Value[]): Value => {
    const condition = run.concrete(given!);
    if (typeof condition === 'bigint') return condition ? a! : b!;
    const others = scalarsOf(b!);
    return mapScalars(a!, Array.isArray(a) ? type : scalarOf(type), (scalar, member) => {
      if (!(condition instanceof Vague)) return poison;
      const bits = layout.bitsOf(member);
      return withTraits(either(scalar, others.shift()!, bits), condition.traits & (UNDEF | MAYBE_POISON), bits);
    });
  };
  if (!filter)
    return operation.operands[0]!.type.kind === 'vector'
      ? lanewise(type, (run, it) => choose(run, it) as Scalar)
      : choose;
  return lanewise(type, (run, operands) => filter(run, choose(run, operands) as Scalar));
};

const instructions: Record<string, Definition> = {
  ...integerInstructions,
  ...floatInstructions,
  ...pointerInstructions,
  ...vectorInstructions,
  ...memoryInstructions,
  select,
  call,
  // Nothing that is modelled unwinds.
  invoke: call,
  unreachable: () => () => undefinedBehaviour('is reached'),
  phi(operation) {
    const filter = flagFilter(operation, formatOf(operation.type));
    return filter ? lanewise(operation.type, (run, [value]) => filter(run, value!)) : (_, [value]) => value!;
  },
  freeze:
    ({ type }, { layout }) =>
    (run, [value]) =>
      mapScalars(value!, type, (scalar, member) => {
        const result = frozen(run, scalar, layout.bitsOf(member));
        return member.kind === 'ptr' && typeof result === 'bigint' ? pointerFrom(result) : result;
      }),
  bitcast({ type, operands }, { layout }) {
    const shaped = (lanes: Scalar[]) => (type.kind === 'vector' ? lanes : lanes[0]!);
    if (scalarOf(type).kind === 'ptr') return (_, [value]) => shaped(scalarsOf(value!));
    const [from, to] = [widthOf(operands[0]!.type), widthOf(type)];
    return (_, [value]) => shaped(recut(scalarsOf(value!) as Bits[], from, to, layout.bigEndian));
  },
};

/** What an instruction or a constant expression does. Branches and returns are the machine's own business. */
export function semanticsOf(operation: Operation, context: Context): Semantics {
  const { opcode } = operation;
  if (!Object.hasOwn(instructions, opcode)) notModelled(`the instruction ${opcode}`);
  const isAggregate = operation.type.kind === 'struct' || operation.type.kind === 'array';
  if (isAggregate && operation.flags.some((flag) => /^(nnan|ninf|nsz|fast)$/.test(flag)))
    notModelled('fast-math flags on an aggregate');
  return instructions[opcode]!(operation, context);
}
