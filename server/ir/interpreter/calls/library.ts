// Models functions of the C library.
import type { Operation } from '../../model';
import { ones, signBit } from '../machine/bits';
import { plainByte } from '../machine/bytes';
import { objectOf, Pointer } from '../machine/objects';
import type { Run, Semantics } from '../machine/run';
import { exit, notModelled, undefinedBehaviour, unsure } from '../machine/stop';
import { knownOf, NONZERO, openOf, poison, vague, Vague, type Bits } from '../machine/vague';
import { nothing, traitsOf, type Value } from '../machine/values';
import { floatIntrinsics } from '../semantics/floats';
import { integerIntrinsics } from '../semantics/integer-intrinsics';
import { widthOf, type Context, type Definition } from '../semantics/lifting';
import { copyBytes, fixedNumber, setBytes } from '../semantics/memory';
import { formatted, stringAt } from './printf';

/** The kinds of its result and parameters: void, integer, pointer, float, and `*` for any more. */
type Entry = [signature: string, Definition];

const sizeIn = (run: Run, value: Value) => Number(fixedNumber(run, value, 'size'));

function print(run: Run, text: string): bigint {
  if (run.coversAll && run.limitedFrames.length > 0) unsure('prints within a function that promises not to');
  run.output += text;
  run.effects++;
  run.spend(text.length >> 3);
  return BigInt(text.length);
}

/** Allocation is taken to succeed. */
function allocate(run: Run, size: number, zeroed: boolean): Pointer {
  if (size > 2 ** 30) unsure('asks for more memory than there may be');
  const object = run.memory.allocate('allocated memory', 'heap', size, run.coversAll ? 8 : 16);
  if (zeroed) object.blank = 0n;
  return object.base;
}

/** Only the sign of a comparison's result is specified. */
function ordering(run: Run, a: string, b: string, bits: number): Bits {
  if (a === b) return 0n;
  if (!run.coversAll) return a < b ? ones(bits) : 1n;
  return new Vague(a < b ? signBit(bits) : 0n, ones(bits - 1), NONZERO);
}

function bytesAt(run: Run, pointer: Value, size: number): string {
  const bytes = size === 0 ? [] : run.memory.read(pointer, size).map(plainByte);
  if (bytes.includes(poison)) unsure('compares poison');
  return bytes.map((byte) => String.fromCharCode(Number(fixedNumber(run, byte, 'byte')))).join('');
}

const memcmp =
  (isBoolean: boolean): Definition =>
  ({ type }) =>
  (run, [a, b, length]) => {
    const size = sizeIn(run, length!);
    const order = ordering(run, bytesAt(run, a!, size), bytesAt(run, b!, size), widthOf(type));
    return isBoolean && order instanceof Vague ? new Vague(0n, ones(widthOf(type)), NONZERO) : order;
  };

const strncmp: Definition =
  ({ type }) =>
  (run, [a, b, length]) => {
    const most = length === undefined ? Infinity : sizeIn(run, length);
    return ordering(run, stringAt(run, a!, most), stringAt(run, b!, most), widthOf(type));
  };

const copy =
  (mayOverlap: boolean): Definition =>
  (_, context) =>
  (run, operands) => {
    copyBytes(run, operands, mayOverlap, context);
    return operands[0]!;
  };

const abs: Definition = (operation, context) => {
  const intrinsic = integerIntrinsics.abs!(operation, context);
  return (run, [value]) => intrinsic(run, [value!, 1n]);
};

const printf: Definition =
  ({ operands, type }) =>
  (run, given) =>
    print(run, formatted(run, given, operands)) & ones(widthOf(type));

const putchar: Semantics = (run, [given]) => {
  const byte = fixedNumber(run, given!, 'character') & 255n;
  print(run, String.fromCharCode(Number(byte)));
  return byte;
};

const free: Semantics = (run, [pointer]) => {
  if (pointer instanceof Pointer && pointer.address === 0n) return nothing;
  const object = objectOf(pointer!);
  if (!object || object.kind === 'input') notModelled('freeing memory that was allocated elsewhere');
  if (object.kind !== 'heap' || !object.alive || (pointer as Pointer).address !== object.anchor) {
    undefinedBehaviour('frees what is not allocated');
  }
  const laterFrames = run.frames.filter(({ serial }) => serial >= object.serial);
  const isKept = (pointer as Pointer).via.some(({ frame, mayFree }) => frame.running && !mayFree);
  if (run.isSource && (isKept || run.isPromised('nofree', laterFrames))) unsure('frees memory, against nofree');
  object.alive = false;
  return nothing;
};

const memset: Definition = (_, context) => (run, operands) => {
  const [to, value, length] = operands as [Value, Bits | typeof poison, Value];
  const byte =
    value === poison ? value : vague(knownOf(value) & 255n, openOf(value) & 255n, traitsOf(value) & ~NONZERO);
  setBytes(run, [to, byte, length], context);
  return to;
};

const strlen: Definition = (operation) => (run, operands) =>
  BigInt(stringAt(run, operands[0]!).length) & ones(widthOf(operation.type));

const strcpy: Definition = (_, context) => (run, operands) => {
  const [to, from] = operands as [Value, Value];
  copyBytes(run, [to, from, BigInt(stringAt(run, from).length + 1)], false, context);
  return to;
};

/** For a function that needs to know nothing about its call site. */
const plain = (signature: string, semantics: Semantics): Entry => [signature, () => semantics];

const library: Record<string, Entry> = {
  printf: ['ip*', printf],
  puts: plain('ip', (run, [text]) => print(run, `${stringAt(run, text!)}\n`)),
  putchar: plain('ii', putchar),
  exit: plain('vi', (run, [status]) => exit(Number(fixedNumber(run, status!, 'status') & 255n))),
  abort: plain('v', () => exit('SIGABRT')),
  __assert_fail: plain('vppip', () => exit('SIGABRT')),
  malloc: plain('pi', (run, [size]) => allocate(run, sizeIn(run, size!), false)),
  calloc: plain('pii', (run, [count, size]) => allocate(run, sizeIn(run, count!) * sizeIn(run, size!), true)),
  free: plain('vp', free),
  memcpy: ['pppi', copy(false)],
  memmove: ['pppi', copy(true)],
  memset: ['ppii', memset],
  memcmp: ['ippi', memcmp(false)],
  bcmp: ['ippi', memcmp(true)],
  strcmp: ['ipp', strncmp],
  strncmp: ['ippi', strncmp],
  strlen: ['ip', strlen],
  strcpy: ['ppp', strcpy],
  abs: ['ii', abs],
  labs: ['ii', abs],
  llabs: ['ii', abs],
};

const floatFunction = /^(fabs|floor|ceil|trunc|round|roundeven|rint|nearbyint|sqrt|copysign|fmin|fmax|fma)[fl]?$/;

/** Those that are an intrinsic by another name. `errno` is not modelled. */
function floatEntry(name: string): Entry | undefined {
  const base = floatFunction.exec(name)?.[1];
  if (!base) return undefined;
  const signature = base === 'fma' ? 'ffff' : /copysign|fm/.test(base) ? 'fff' : 'ff';
  // C lets `fmin` and `fmax` ignore the sign of zero.
  const flags = /^fm(in|ax)/.test(base) ? ['nsz'] : [];
  const definition = floatIntrinsics[base.replace(/^f(min|max)$/, '$1num')]!;
  return [signature, (call, context) => definition({ ...call, flags: [...call.flags, ...flags] }, context)];
}

export function libraryCall(callee: string, operation: Operation, context: Context): Semantics {
  const name = callee.slice(1);
  const [signature, definition] =
    (Object.hasOwn(library, name) ? library[name] : floatEntry(name)) ?? notModelled(callee);
  const types = [operation, ...operation.operands].map(({ type }) => type);
  const kinds = types.map(({ kind }) => (/^(void|int|ptr|float)$/.test(kind) ? kind[0] : '?')).join('');
  const isUniform = !/^(f+|ii)$/.test(signature) || types.every(({ text }) => text === types[0]!.text);
  if (!isUniform || !new RegExp(`^${signature.replace('*', '.*')}$`).test(kinds))
    notModelled(`${callee} with another type than C's`);
  if (operation.call!.attributes.has('strictfp')) notModelled('strictfp');
  return definition(operation, context);
}
