// Writes the IR through which the harness calls functions, so that llc itself applies the calling convention.
import { resultSlotOf, slotOf } from '../../../ir/interpreter';
import type { DataLayout } from '../../../ir/layout';
import type { Attributes, Global, IrFunction, Module } from '../../../ir/model';

const passing = ['zeroext', 'signext', 'inreg', 'nest', 'swiftself', 'swiftasync', 'byval', 'sret', 'align'];
/** They decide which registers take a value. */
const ofProcessor = [
  'target-cpu',
  'target-features',
  'min-legal-vector-width',
  'prefer-vector-width',
  'use-soft-float',
];

const attributesOf = (attributes: Attributes) =>
  passing
    .flatMap((name) => (attributes.has(name) ? name + (attributes.get(name) && `(${attributes.get(name)})`) : []))
    .join(' ');

/** Defines `faultline_thunks` and `faultline_globals`, in the order given, and the variables that the module only declares. */
export function thunksFor(
  module: Module,
  functions: readonly IrFunction[],
  globals: readonly Global[],
  layout: DataLayout,
): string {
  const variable = ({ name, type, initializer, align }: Global) => {
    const size = layout.sizeOf(type) || 4096;
    return initializer
      ? `${name} = external global i8`
      : `${name} = global [${size} x i8] zeroinitializer, align ${Math.max(align ?? 1, layout.alignOf(type), 16)}`;
  };
  const declared = [...module.globals.values()].filter((global) => !global.initializer && !globals.includes(global));
  const table = (name: string, entries: string[]) =>
    `@${name} = constant [${entries.length} x ptr] [${entries.map((entry) => `ptr ${entry}`).join(', ')}]`;
  return [
    ...(module.text.match(/^(target triple|%\S+ = type) .*/gm) ?? []),
    ...[...globals, ...declared].map(variable),
    table(
      'faultline_thunks',
      functions.map((_, index) => `@faultline.${index}`),
    ),
    table(
      'faultline_globals',
      globals.map(({ name }) => name),
    ),
    ...functions.map((callee, index) => thunk(callee, index, layout)),
  ].join('\n');
}

function thunk(callee: IrFunction, index: number, layout: DataLayout): string {
  const { name, convention, result, parameters, attributes, resultAttributes } = callee;
  let offset = 0;
  const loads = parameters.flatMap(({ type }, at) => {
    const slot = slotOf(type);
    const place = `%p${at} = getelementptr i8, ptr %arguments, i32 ${offset}`;
    offset += layout.storeSizeOf(slot);
    const load = (value: string) => `${value} = load ${slot.text}, ptr %p${at}, align 1`;
    return slot.text === type.text
      ? [place, load(`%a${at}`)]
      : [place, load(`%s${at}`), `%a${at} = trunc ${slot.text} %s${at} to ${type.text}`];
  });
  const types = parameters.map(({ type, attributes }) => `${type.text} ${attributesOf(attributes)}`);
  const signature = (list: string[]) =>
    `${convention} ${attributesOf(resultAttributes)} ${result.text} ${name}(${list.join(', ')})`;
  const call = `call ${signature(types.map((type, at) => `${type} %a${at}`))}`;
  const slot = resultSlotOf(callee);
  const store = (value: string) => `store ${slot.text} ${value}, ptr %result, align 1`;
  const widening = `%wide = ${resultAttributes.has('signext') ? 'sext' : 'zext'} ${result.text} %r to ${slot.text}`;
  const ending =
    result.kind === 'void'
      ? [call]
      : [`%r = ${call}`, ...(slot.text === result.text ? [store('%r')] : [widening, store('%wide')])];
  const own = [
    ...ofProcessor.flatMap((key) => (attributes.has(key) ? `"${key}"="${attributes.get(key)}"` : [])),
    ...(attributes.has('vscale_range') ? [`vscale_range(${attributes.get('vscale_range')})`] : []),
  ].join(' ');
  const header = `define internal void @faultline.${index}(ptr %arguments, ptr %result) nounwind ${own} {`;
  return [`declare ${signature(types)} ${own}`, header, ...loads, ...ending, 'ret void', '}'].join('\n');
}
