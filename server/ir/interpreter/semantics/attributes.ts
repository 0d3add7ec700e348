// The semantics of attributes and metadata that constrain a value.
import { scalarOf, type Attributes, type Instruction, type Type } from '../../model';
import { ones } from '../machine/bits';
import { objectOf, Pointer } from '../machine/objects';
import type { Constraint, Run } from '../machine/run';
import { notModelled, undefinedBehaviour, unsure } from '../machine/stop';
import { knownOf, MAYBE_POISON, openOf, poison, UNDEF, Vague, type Bits } from '../machine/vague';
import { mapScalars, scalarsOf, traitsOf, withTraits, type Scalar, type Value } from '../machine/values';
import { formatOf } from './float-rules';
import { classesOf } from './floats';
import type { Context } from './lifting';

/** Undefined where the value is too vague to tell. */
type Test = (run: Run, value: Pointer | Bits) => boolean | undefined;

const floatClasses: Record<string, number> = {
  ...{ all: 1023, nan: 3, snan: 1, qnan: 2, inf: 516, ninf: 4, pinf: 512, norm: 264, nnorm: 8, pnorm: 256 },
  ...{ sub: 144, nsub: 16, psub: 128, zero: 96, nzero: 32, pzero: 64 },
};

/** `i8 1, i8 5, i8 7, i8 9` or `i8 1, 5`: pairs of a first value and the one after the last, which may wrap. */
function rangeTest(text: string, bits: number): Test {
  const numbers =
    text
      .replaceAll('true', '1')
      .replaceAll('false', '0')
      .match(/(?<![\w])-?\d+/g) ?? [];
  const bounds = numbers.map((it) => BigInt(it) & ones(bits));
  return (_, given) => {
    const value = given as Bits;
    for (let at = 0; at + 1 < bounds.length; at += 2) {
      const [first, size] = [bounds[at]!, (bounds[at + 1]! - bounds[at]!) & ones(bits)];
      if (((knownOf(value) - first) & ones(bits)) + openOf(value) < size) return true;
    }
    return value instanceof Vague ? undefined : false;
  };
}

export const isNonNull: Test = (run, value) => {
  if (!(value instanceof Pointer)) return typeof value === 'bigint' ? value !== 0n : undefined;
  const object = objectOf(value);
  const mayBeAnywhere = run.coversAll && object && !object.isShared && !object.spans(object.offsetOf(value.address), 0);
  return mayBeAnywhere ? undefined : value.address !== 0n;
};

function testsOf(attributes: Attributes, type: Type, bits: number): Test[] {
  const tests: Test[] = [];
  const [range, align, excluded] = ['range', 'align', 'nofpclass'].map((name) => attributes.get(name));
  if (range) tests.push(rangeTest(range, bits));
  if (attributes.has('nonnull')) tests.push(isNonNull);
  if (align && !attributes.has('byval')) {
    tests.push((run, value) => (value instanceof Pointer ? run.memory.isAligned(value, Number(align)) : undefined));
  }
  if (excluded) {
    const format = formatOf(type) ?? notModelled('nofpclass on an aggregate');
    const mask = excluded.split(/\s+/).reduce((mask, word) => mask | (floatClasses[word] ?? Number(word)), 0);
    tests.push((_, value) => {
      const classes = classesOf(value as Bits, format);
      return classes & mask && classes & ~mask ? undefined : !(classes & mask);
    });
  }
  return tests;
}

export function requireDefined(run: Run, value: Value, what: (problem: string) => string): void {
  for (const scalar of scalarsOf(value)) {
    if (scalar === poison) undefinedBehaviour(what('poison'), true);
    if (traitsOf(scalar) & (UNDEF | MAYBE_POISON)) (run.coversAll ? unsure : undefinedBehaviour)(what('undef'));
  }
}

export function constraintOf(attributes: Attributes, type: Type, context: Context): Constraint | undefined {
  if (attributes.size === 0) return undefined;
  const [ofValue, ofPointee] = [valueConstraint(attributes, type, context), pointeeConstraint(attributes, context)];
  if (!ofValue || !ofPointee) return ofValue ?? ofPointee;
  return (run, value, verb) => ofPointee(run, ofValue(run, value, verb), verb);
}

/** Only the source is held to these, since passes leave them on an unused pointer that they replace with poison. */
function pointeeConstraint(attributes: Attributes, { layout, program }: Context): Constraint | undefined {
  const name = ['sret', 'byref', 'byval'].find((it) => attributes.has(it));
  if (!name) return undefined;
  const type = program.module.typeOf(attributes.get(name)!);
  const [size, align] = [layout.storeSizeOf(type), Number(attributes.get('align') ?? layout.alignOf(type))];
  return (run, value, verb) => {
    if (run.isSource) run.memory.locate(value, size, align, `${verb} a ${name} pointer, which would read`);
    return value;
  };
}

function valueConstraint(attributes: Attributes, type: Type, { layout }: Context): Constraint | undefined {
  const bits = layout.bitsOf(scalarOf(type));
  const tests = testsOf(attributes, type, bits);
  const [size, sizeUnlessNull] = ['dereferenceable', 'dereferenceable_or_null'].map((it) =>
    Number(attributes.get(it) ?? 0),
  );
  const strict = ['noundef', 'dereferenceable', 'dereferenceable_or_null'].find((name) => attributes.has(name));
  if (tests.length === 0 && !strict) return undefined;

  const tested = (run: Run, value: Scalar) => {
    for (const test of tests) {
      if (value === poison) break;
      const holds = test(run, value);
      if (holds === false) value = poison;
      else if (holds === undefined && run.coversAll) value = withTraits(value, MAYBE_POISON, bits);
    }
    return value;
  };
  return (run, given, verb) => {
    const value = tests.length > 0 ? mapScalars(given, type, (scalar) => tested(run, scalar)) : given;
    // LangRef does not say that `dereferenceable_or_null` implies `noundef`.
    if (strict === 'dereferenceable_or_null' && !run.coversAll && !(value instanceof Pointer)) return value;
    if (strict && typeof value !== 'bigint')
      requireDefined(run, value, (problem) => `${verb} ${problem}, against ${strict}`);
    const needed = Math.max(size!, value instanceof Pointer && value.address === 0n ? 0 : sizeUnlessNull!);
    if (needed > 0) run.memory.locate(value, needed, 1, `${verb} a dereferenceable pointer, which would read`);
    if (needed > 0 && run.coversAll && !objectOf(value)!.alive)
      unsure(`${verb} a dereferenceable pointer to a dead object`);
    return value;
  };
}

/** `!range`, `!nonnull` and the like, as the attributes that mean the same. */
export function metadataAttributes(instruction: Instruction | undefined, { program }: Context): Attributes {
  const attributes: Attributes = new Map();
  for (const [name, node] of instruction?.metadata ?? []) {
    const text = () => program.tags.fields(node).join(', ');
    if (name === 'range') attributes.set(name, text());
    else if (/^(nonnull|noundef|align|nofpclass|dereferenceable(_or_null)?)$/.test(name)) {
      attributes.set(name, text().replace(/^i\d+ /, ''));
    }
  }
  return attributes;
}
