// Adds the calls of capture.c to a part of a program.
import { pick } from 'lodash-es';
import type { CaptureEvent } from '../../../analysis/capture/log';
import { eventKinds } from '../../../analysis/capture/log';
import { isLibraryName } from '../../../ir/interpreter/calls/library-names';
import { DataLayout } from '../../../ir/layout';
import type { Attributes, Global, IrFunction, Module, Type } from '../../../ir/model';
import { calleeOf, instructionsOf, intType, pointerType } from '../../../ir/model';
import { rewritten } from '../../../ir/split';

/** What the events of a call refer to by index. */
export interface Outline {
  globals: Global[];
  /** The functions whose results are recorded, since they lie outside and the interpreter does not know them. */
  callees: IrFunction[];
}

const isPlain = (type: Type) => type.kind === 'int' || type.kind === 'float' || type.text === 'ptr';
const hasPlainValues = ({ parameters, result }: IrFunction) =>
  (result.kind === 'void' || isPlain(result)) &&
  parameters.every(({ type, attributes }) => isPlain(type) && !attributes.has('byval'));

/** Undefined where the function takes or returns what a call from C could not be replayed with. */
export function outlineOf(module: Module, entry: IrFunction): Outline | undefined {
  if (entry.variadic || !hasPlainValues(entry)) return undefined;
  const isOutside = (it: IrFunction) => !it.defined && !it.name.startsWith('@llvm.') && !isLibraryName(it.name);
  return {
    globals: [...module.globals.values()].filter(
      ({ initializer, attributes }) => !initializer && !attributes.has('thread_local'),
    ),
    callees: [...module.functions.values()].filter((it) => isOutside(it) && !it.variadic && hasPlainValues(it)),
  };
}

const hooks = `
declare void @faultline_begin(ptr)
declare void @faultline_value(i32, i64, ptr, i64, i64)
declare void @faultline_access(i32, ptr, i64, i64)
declare void @faultline_outside(i32)
declare void @faultline_end()
`;

const extension = (attributes: Attributes) =>
  ['signext', 'zeroext']
    .filter((it) => attributes.has(it))
    .map((it) => ` ${it}`)
    .join('');
export const parametersOf = ({ parameters }: IrFunction, valueOf = (index: number) => `%p${index}`) =>
  parameters.map(({ type, attributes }, index) => `${type.text}${extension(attributes)} ${valueOf(index)}`).join(', ');
export const resultOf = ({ result, resultAttributes }: IrFunction) =>
  `${extension(resultAttributes)} ${result.text}`.trim();

export function instrumented(module: Module, entry: IrFunction, { globals, callees }: Outline): string {
  const layout = new DataLayout(module.dataLayout);
  const shapeOf = (type: Type) => `i64 ${layout.storeSizeOf(type)}, i64 ${Number(type.kind === 'ptr')}`;
  const value = (kind: CaptureEvent['kind'], index: number, type: Type, text: string) =>
    `store ${type.text} ${text}, ptr %slot\ncall void @faultline_value(i32 ${eventKinds.indexOf(kind)}, i64 ${index}, ptr %slot, ${shapeOf(type)})`;
  const wrapper = (inner: IrFunction, head: string, name: string, before: string[], after: string[]) => {
    const isVoid = inner.result.kind === 'void';
    const call = `${isVoid ? '' : '%result = '}call ${resultOf(inner)} ${name}(${parametersOf(inner)})`;
    const body = [
      '%slot = alloca i128',
      ...before,
      call,
      ...after,
      isVoid ? 'ret void' : `ret ${inner.result.text} %result`,
    ];
    return `${head}(${parametersOf(inner)}) {\n${body.join('\n')}\n}`;
  };
  const recording = (owner: IrFunction) => {
    const edits = instructionsOf(owner).flatMap((instruction) => {
      const { opcode, operands, type, start, end } = instruction;
      const textOf = (index: number) =>
        `${operands[index]!.type.text} ${module.text.slice(operands[index]!.start, operands[index]!.end)}`;
      const access = (kind: CaptureEvent['kind'], pointer: number, shape: string) =>
        `\ncall void @faultline_access(i32 ${eventKinds.indexOf(kind)}, ${textOf(pointer)}, ${shape})\n`;
      const callee = calleeOf(instruction) ?? '';
      const outside = callees.findIndex(({ name }) => name === callee);
      if (outside >= 0)
        return { ...pick(instruction.call!.callee, 'start', 'end'), text: `@faultline.call.${outside}` };
      if (opcode === 'load') return { start, end: start, text: access('read', 0, shapeOf(type)) };
      if (opcode === 'store') return { start: end, end, text: access('write', 1, shapeOf(operands[0]!.type)) };
      if (!/^@llvm\.mem(cpy|move|set)\..*i64$/.test(callee)) return [];
      const read = callee.includes('memset')
        ? []
        : [{ start, end: start, text: access('read', 1, `${textOf(2)}, i64 0`) }];
      return [...read, { start: end, end, text: access('write', 0, `${textOf(2)}, i64 0`) }];
    });
    const pieces = edits.map(
      ({ start, text }, at) => module.text.slice(edits[at - 1]?.end ?? owner.start, start) + text,
    );
    return pieces.join('') + module.text.slice(edits.at(-1)?.end ?? owner.start, owner.end);
  };
  const body = rewritten(module, (item) => {
    if ('kind' in item || !item.defined) return item.text;
    return item === entry ? recording(item).replace(`${entry.name}(`, '@faultline.inner(') : recording(item);
  });
  const begin = [
    'call void @faultline_begin(ptr %slot)',
    ...globals.map(({ name }, index) => value('global', index, pointerType(), name)),
    ...entry.parameters.map(({ type }, index) => value('argument', index, type, `%p${index}`)),
  ];
  const outward = callees.map((callee, index) => {
    const result =
      callee.result.kind === 'void'
        ? value('result', index, intType(8), '0')
        : value('result', index, callee.result, '%result');
    const [leave, back] = [1, -1].map((change) => `call void @faultline_outside(i32 ${change})`);
    return wrapper(
      callee,
      `define internal ${resultOf(callee)} @faultline.call.${index}`,
      callee.name,
      [leave!],
      [back!, result],
    );
  });
  const outer = wrapper(entry, `define ${resultOf(entry)} ${entry.name}`, '@faultline.inner', begin, [
    'call void @faultline_end()',
  ]);
  return [body, hooks, outer, ...outward].join('\n');
}
