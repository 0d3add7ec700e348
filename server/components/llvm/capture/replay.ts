// Turns one recorded call into a program that stands alone.
import type { CaptureEvent } from '../../../analysis/capture/log';
import { numberIn } from '../../../analysis/capture/log';
import { isLibraryName } from '../../../ir/interpreter/calls/library-names';
import { DataLayout } from '../../../ir/layout';
import type { IrFunction, Module, Type } from '../../../ir/model';
import { intType, pointerType } from '../../../ir/model';
import { rewritten } from '../../../ir/split';
import { parametersOf, resultOf, type Outline } from './instrument';

/** Addresses with less than this between them are taken to lie in one object, which gets as much room on both sides. */
const slack = 256n;
const lowestAddress = 4096n;
const mostPrinted = 64;

interface Region {
  name: string;
  from: bigint;
  to: bigint;
}

/** The globals where they were, and an object for each other cluster of addresses. */
function regionsOf(events: CaptureEvent[], { globals }: Outline, layout: DataLayout) {
  const named = events
    .filter(({ kind }) => kind === 'global')
    .map(({ key, bytes }): Region => {
      const { name, type } = globals[Number(key)]!;
      return { name, from: numberIn(bytes), to: numberIn(bytes) + BigInt(layout.sizeOf(type)) };
    });
  const spans = events.flatMap(({ kind, key, bytes, isPointer }): [bigint, bigint][] => [
    ...(kind === 'read' || kind === 'write' ? [[key, key + BigInt(bytes.length)] as [bigint, bigint]] : []),
    ...(isPointer && numberIn(bytes) >= lowestAddress ? [[numberIn(bytes), numberIn(bytes)] as [bigint, bigint]] : []),
  ]);
  const others: Region[] = [];
  for (const [from, to] of spans.sort((a, b) => (a[0] < b[0] ? -1 : 1))) {
    if (named.some((it) => it.from <= from && from < it.to)) continue;
    const last = others.at(-1);
    if (!last || from > last.to)
      others.push({ name: `@replay.memory${others.length + 1}`, from: (from - slack) & -64n, to: to + slack });
    else if (to + slack > last.to) last.to = to + slack;
  }
  return { named, others };
}

/**
 * What the module needs to make that call from `main` and print its effects. Each function outside returns what it did
 * then, after the writes that the call went on to read. The result can be added to the module after any passes.
 */
export function replayOf(
  module: Module,
  entry: IrFunction,
  outline: Outline,
  events: CaptureEvent[],
): (code: Module) => string {
  const layout = new DataLayout(module.dataLayout);
  const { named, others } = regionsOf(events, outline, layout);
  const pointerTo = (address: bigint) => {
    const region = [...named, ...others].find(({ from, to }) => from <= address && address < to);
    if (!region) return address ? `inttoptr (i64 ${address} to ptr)` : 'null';
    return address === region.from
      ? region.name
      : `getelementptr (i8, ptr ${region.name}, i64 ${address - region.from})`;
  };
  const constantOf = (type: Type, bytes: Buffer) => {
    if (type.kind === 'ptr') return pointerTo(numberIn(bytes));
    const bits = 'bits' in type ? type.bits : 8;
    const number = BigInt.asIntN(bits, numberIn(bytes));
    return type.kind === 'float' ? `bitcast (i${bits} ${number} to ${type.text})` : String(number);
  };
  const typeOf = ({ isPointer, bytes }: CaptureEvent) => (isPointer ? pointerType() : intType(8 * bytes.length));

  const setUp: string[] = [];
  const returns: { callee: number; lines: string[]; bytes: Buffer }[] = [];
  const memory = new Map<bigint, number>();
  const written = new Map<bigint, CaptureEvent>();
  for (const event of events) {
    const { kind, key, bytes } = event;
    if (kind === 'result') returns.push({ callee: Number(key), lines: [], bytes });
    if ((kind !== 'read' && kind !== 'write') || bytes.length === 0) continue;
    const held = Array.from(bytes, (_, at) => memory.get(key + BigInt(at)));
    if (kind === 'write') written.set(key, event);
    else if (held.some((byte, at) => byte !== bytes[at])) {
      const store = `store ${typeOf(event).text} ${constantOf(typeOf(event), bytes)}, ptr ${pointerTo(key)}, align 1`;
      (held.every((byte) => byte === undefined) ? setUp : (returns.at(-1)?.lines ?? setUp)).push(store);
    }
    bytes.forEach((byte, at) => memory.set(key + BigInt(at), byte));
  }

  let serial = 0;
  /** Addresses differ from run to run, so they are not printed. */
  const printing = (type: Type, value: string) => {
    if (!('bits' in type) || type.bits > 64) return [];
    const name = `%shown${serial++}`;
    const widen = type.bits < 64 ? 'zext' : 'bitcast';
    return [
      `${name}.bits = bitcast ${type.text} ${value} to i${type.bits}`,
      `${name} = ${widen} i${type.bits} ${name}.bits to i64`,
      `call i32 (ptr, ...) @printf(ptr @replay.format, i64 ${name})`,
    ];
  };
  const defined = (head: string, lines: string[]) =>
    `define ${head} noinline optnone {\n${lines.map((it) => (it.endsWith(':') ? it : `  ${it}`)).join('\n')}\n}`;
  const stubOf = (callee: IrFunction) => {
    const own = returns.filter((it) => outline.callees[it.callee]!.name === callee.name);
    const returning = (value: string) =>
      callee.result.kind === 'void' ? 'ret void' : `ret ${callee.result.text} ${value}`;
    const parameters = [parametersOf(callee), ...(callee.variadic ? ['...'] : [])].filter(Boolean).join(', ');
    const replayed = [
      '%count = load i32, ptr @replay.calls',
      '%next = add i32 %count, 1',
      'store i32 %next, ptr @replay.calls',
      `switch i32 %count, label %other [${own.map((it) => `i32 ${returns.indexOf(it)}, label %call${returns.indexOf(it)}`).join(' ')}]`,
      ...own.flatMap((it) => [
        `call${returns.indexOf(it)}:`,
        ...it.lines,
        returning(constantOf(callee.result, it.bytes)),
      ]),
      'other:',
    ];
    return defined(`weak ${resultOf(callee)} ${callee.name}(${parameters})`, [
      ...callee.parameters.flatMap(({ type }, index) => printing(type, `%p${index}`)),
      ...(own.length > 0 ? replayed : []),
      ...(callee.attributes.has('noreturn') ? ['call void @abort()', 'unreachable'] : [returning('zeroinitializer')]),
    ]);
  };
  const given = events.filter(({ kind }) => kind === 'argument');
  const call = `call ${resultOf(entry)} ${entry.name}(${parametersOf(entry, (at) => constantOf(entry.parameters[at]!.type, given[at]!.bytes))})`;
  const main = defined('i32 @main()', [
    ...setUp,
    ...(entry.result.kind === 'void' ? [call] : [`%result = ${call}`, ...printing(entry.result, '%result')]),
    ...[...written.values()]
      .slice(-mostPrinted)
      .flatMap((event, at) => [
        `%left${at} = load ${typeOf(event).text}, ptr ${pointerTo(event.key)}, align 1`,
        ...printing(typeOf(event), `%left${at}`),
      ]),
    'ret i32 0',
  ]);

  return (code) => {
    const body = rewritten(code, (item) => {
      if ('kind' in item) {
        if (item.initializer)
          return item.text.replace(/ = available_externally (\w+ )*?(?=(\w*unnamed_addr )?constant)/, ' = ');
        return `${item.name} = global ${item.type.text} zeroinitializer, align ${Math.max(item.align ?? 1, 16)}`;
      }
      return item.defined || item.name.startsWith('@llvm.') || isLibraryName(item.name) ? item.text : stubOf(item);
    });
    const missing = named.filter(({ name }) => !code.globals.has(name));
    return [
      body,
      ...[...missing, ...others].map(
        ({ name, from, to }) => `${name} = global [${to - from} x i8] zeroinitializer, align 64`,
      ),
      '@replay.calls = global i32 0',
      '@replay.format = constant [6 x i8] c"%llx\\0A\\00"',
      ...['i32 @printf(ptr, ...)', 'void @abort()'].flatMap((it) =>
        code.functions.has(/@\w+/.exec(it)![0]) ? [] : `declare ${it}`,
      ),
      `${main}\n`,
    ].join('\n');
  };
}
