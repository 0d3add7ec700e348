// Maps the instructions of Alive2 that are intrinsics in LLVM IR.
import { booleanFor, mangle, shapeOf, type Operand } from './operands';

// fmax → maxnum   fminimum → minimum   fmaximumnum → maximumnum
const renamed = (opcode: string) => opcode.replace(/^fm(ax|in)$/, '$&num').replace(/^f(?=max|min)/, '');
const keepsType =
  /^([su](add|sub|shl)_sat|[su](min|max)|abs|ct(tz|lz|pop)|bitreverse|bswap|fsh[lr]|[su]mul_fix(_sat)?|fm(ax|in)(imum(num)?)?|copysign|fabs|canonicalize|ceil|floor|rint|nearbyint|round(even)?|trunc|sqrt|fma|fmuladd)$/;

const plain = (type: string, value: string): Operand => ({ type, value, attributes: [] });

/**
 * The call of an intrinsic that Alive2 prints as an instruction of its own. `to` is the result's type, where Alive2
 * prints it. Undefined for what is an instruction in IR too.
 */
export function intrinsicFor(opcode: string, operands: Operand[], to: string | undefined) {
  const { type } = operands[0]!;
  const call = (name: string, result: string, overloads: string[], given = operands) => ({
    name: ['@llvm', name.replaceAll('_', '.'), ...overloads.map(mangle)].join('.'),
    result,
    operands: given,
  });
  if (to) return /^(fpto[su]i_sat|lrint|lround|[su]cmp)$/.test(opcode) ? call(opcode, to, [to, type]) : undefined;
  if (/^(abs|cttz|ctlz)$/.test(opcode) && operands[1]) {
    return call(opcode, type, [type], [operands[0]!, plain('i1', String(/^(1|true)$/.test(operands[1].value)))]);
  }
  if (keepsType.test(opcode)) return call(renamed(opcode), type, [type]);
  if (opcode.endsWith('_overflow'))
    return call(opcode.replace('_', '_with_'), `{${type}, ${booleanFor(type)}}`, [type]);
  if (opcode.startsWith('reduce_')) return call(`vector_${opcode}`, shapeOf(type).element, [type]);
  const types = operands.map((operand) => operand.type);
  const notVolatile = [...operands, plain('i1', 'false')];
  switch (opcode) {
    case 'is.fpclass':
      return call(opcode, booleanFor(type), [type]);
    case 'is.constant':
      return call(opcode, 'i1', [type]);
    case 'ptrmask':
      return call(opcode, type, types);
    case 'assume':
      return call(opcode, 'void', []);
    case 'memset':
      return call(opcode, 'void', [type, ...types.slice(2)], notVolatile);
    case 'memcpy':
    case 'memmove':
      return call(opcode, 'void', types, notVolatile);
    case 'start_lifetime':
    case 'end_lifetime':
      return call(`lifetime_${opcode.split('_')[0]}`, 'void', [type], [plain('i64', '-1'), ...operands]);
    default:
      return undefined;
  }
}
