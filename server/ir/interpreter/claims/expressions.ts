// Evaluates the expressions of scalar evolution.
import { signed } from '../machine/bits';
import { Expression, Operation } from './types';

export function applied(operation: Operation, a: bigint, b: bigint, bits: number): bigint {
  if (operation === 'add' || operation === 'mul') return BigInt.asUintN(bits, operation === 'add' ? a + b : a * b);
  if (operation === 'udiv') return a / b;
  const isLess = operation[0] === 's' ? signed(a, bits) < signed(b, bits) : a < b;
  return isLess === operation.includes('min') ? a : b;
}

/** Undefined where it divides by zero. */
export function evaluate(expression: Expression, values: bigint[]): bigint | undefined {
  if (expression[0] === 'constant') return BigInt(expression[2]);
  if (expression[0] === 'value') return values[expression[2]];
  const [operation, bits, first, ...others] = expression;
  let result = evaluate(first!, values);
  if (result !== undefined && operation === 'sext') result = signed(result, first![1]);
  for (const other of others) {
    if (result === undefined || (operation === 'umin_seq' && result === 0n)) break;
    const next = evaluate(other, values);
    result =
      next === undefined || (operation === 'udiv' && next === 0n) ? undefined : applied(operation, result, next, bits);
  }
  return result === undefined ? undefined : BigInt.asUintN(bits, result);
}
