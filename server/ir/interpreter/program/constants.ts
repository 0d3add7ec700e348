// Translates constants, and rejects the types that are not modelled.
import type { Operand, Type } from '../../model';
import { nullPointer } from '../machine/objects';
import type { Constant, Executable, Run } from '../machine/run';
import { notModelled, Stop } from '../machine/stop';
import { anyValue, poison, UNDEF } from '../machine/vague';
import { filled, nothing, type Value } from '../machine/values';
import { semanticsOf } from './instructions';

const mostScalars = 4096;

/** What is not modelled matters only to the runs that reach it. */
export function deferring<Args extends unknown[]>(make: () => (...args: Args) => Value): (...args: Args) => Value {
  try {
    return make();
  } catch (stop) {
    if (!(stop instanceof Stop)) throw stop;
    return () => {
      throw stop;
    };
  }
}

/** Returns how many members it has. An empty one counts too. */
export function requireModelled(type: Type): number {
  let scalars = 1;
  if (type.kind === 'other' && type.text !== 'metadata') notModelled(`the type ${type.text.replace(/\(.*/s, '')}`);
  if (type.kind === 'vector' && type.scalable) notModelled('scalable vectors');
  if (type.kind === 'int' && type.bits > 1 << 16) notModelled('integers of more than 65,536 bits');
  if (type.kind === 'vector' || type.kind === 'array') scalars = type.length * requireModelled(type.element);
  if (type.kind === 'struct') scalars = type.fields.reduce((sum, field) => sum + requireModelled(field), 0);
  return scalars > mostScalars ? notModelled(`values with more than ${mostScalars} members`) : Math.max(1, scalars);
}

export function constantOf(operand: Operand, program: Executable): Constant {
  const { layout } = program;
  const { type } = operand;
  const always = (value: Value) => () => value;
  const all = (operands: Operand[]) => {
    const parts = operands.map((part) => constantOf(part, program));
    return (run: Run) => parts.map((part) => part(run));
  };
  return deferring((): Constant => {
    requireModelled(type);
    switch (operand.kind) {
      case 'number':
        return always(operand.bits);
      case 'zero':
        return always(filled(type, (scalar) => (scalar.kind === 'ptr' ? nullPointer : 0n)));
      case 'undef':
        return always(filled(type, (scalar) => anyValue(layout.bitsOf(scalar), UNDEF)));
      case 'poison':
        return always(filled(type, () => poison));
      case 'bytes':
        return always([...operand.bytes].map(BigInt));
      case 'global':
        // An intrinsic has no address, and needs no declaration.
        return operand.name.startsWith('@llvm.') ? always(nothing) : (run) => run.global(operand.name);
      case 'list':
        return all(operand.elements);
      case 'splat':
        return all(new Array<Operand>(type.kind === 'vector' ? type.length : 0).fill(operand.element));
      case 'expression': {
        const semantics = semanticsOf(operand.operation, { program, layout });
        const operands = all(operand.operation.operands);
        return (run) => semantics(run, operands(run));
      }
      case 'local':
        return notModelled('a constant that names a local value');
      case 'other':
        return operand.what === 'metadata' ? always(nothing) : notModelled(operand.what);
    }
  });
}
