// Models calls of functions that are only declared.
import { intType, type IrFunction, type Operation, type Type } from '../../model';
import { hasAliasTags } from '../machine/alias-tags';
import { ANY, anyEffects, capturesOf, effectsOf, parameterAccess, READ, WRITE } from '../machine/effects';
import { objectOf, Pointer, type MemoryObject } from '../machine/objects';
import { awaitsInitialization } from '../machine/pointee';
import type { CallEvent, Run, Semantics, View } from '../machine/run';
import { unknownWrites } from '../machine/settings';
import { notModelled, Stop, unsure } from '../machine/stop';
import { anyValue, MAYBE_POISON, poison, UNDEF, Vague } from '../machine/vague';
import { filled, membersOf, nothing, scalarsOf, type Value } from '../machine/values';
import type { Context } from '../semantics/lifting';

const mostEvents = 200;

/** The value that the world gives for a name, member by member. */
export function inputValue(run: Run, name: string, type: Type): Value {
  const members = membersOf(type);
  if (members) return members.map((member, index) => inputValue(run, `${name}[${index}]`, member));
  return type.kind === 'void' ? nothing : run.memory.given(run.options.world.value(name, type), type);
}

/**
 * Models one function that the declaration allows, the same on both sides. It returns an input, looks at the memory that
 * it may read, and on some inputs changes the first byte of what it may write.
 */
export function unknownCall(
  callee: IrFunction | undefined,
  operation: Operation,
  { layout, instruction }: Context,
): Semantics {
  const site = operation.call!;
  const has = (name: string) => site.attributes.has(name) || !!callee?.attributes.has(name);
  const attributesOf = (index: number) =>
    new Map([...(callee?.parameters[index]?.attributes ?? []), ...site.argumentAttributes[index]!]);
  const parameters = operation.operands.map((_, index) => attributesOf(index));
  const unmodelled =
    ['returns_twice', 'vector-function-abi-variant'].find(has) ??
    ((site.resultAttributes.has('noalias') || callee?.resultAttributes.has('noalias')) && 'a noalias result') ??
    undefined;
  if (unmodelled) notModelled(`an unknown function with ${unmodelled}`);
  if (parameters.some((it) => it.has('initializes'))) notModelled('an unknown function with initializes');
  if (hasAliasTags(instruction!)) notModelled('alias metadata on an unknown call');
  if (operation.flags.some((flag) => !flag.endsWith('tail'))) notModelled('fast-math flags on an unknown call');

  const effects = callee ? effectsOf(callee.attributes) : anyEffects;
  const alwaysReturns = has('willreturn') && has('nounwind');
  // Any other call may be merged with its like, moved, or dropped.
  const keepsToItself = has('speculatable') || (has('willreturn') && !(effects.other & WRITE));
  const isEvent = !keepsToItself && (effects.inaccessible === ANY || (effects.other === ANY && !alwaysReturns));
  const accesses = parameters.map((it, index) =>
    it.has('byval') ? READ : effects.argument & parameterAccess(callee?.parameters[index]?.attributes ?? new Map()),
  );
  const written = operation.operands.flatMap(({ type }, index) =>
    type.kind === 'ptr' && accesses[index]! & WRITE ? [index] : [],
  );
  const captures = parameters.map(capturesOf);
  const returned = parameters.findIndex((it) => it.has('returned'));
  if (returned >= 0 && operation.operands[returned]!.type.text !== operation.type.text)
    notModelled('`returned` on an argument of another type than the result');

  return (run, given) => {
    const args = given.slice(0, parameters.length);
    const pointer = given.at(-1) as Pointer;
    const name =
      callee?.name ?? `the function at ${objectOf(pointer)!.name}+${objectOf(pointer)!.offsetOf(pointer.address)}`;
    if (run.options.wholeProgram) notModelled(name);
    args.forEach((value, index) => {
      if (isEvent) run.memory.aliasing.captured(value, captures[index]!.elsewhere);
      if (run.coversAll && accesses[index]! & READ && value instanceof Pointer && awaitsInitialization(value))
        unsure('passes on memory that it has yet to initialise');
    });
    if (isEvent) {
      if (run.coversAll && run.limitedFrames.length > 0) unsure('calls an unknown function that its caller rules out');
      if (run.events.length >= mostEvents) throw new Stop('out of steps', 'makes too many calls');
      const passed = args.map((value, index) => {
        const [object, copied] = [objectOf(value), parameters[index]!.get('byval')];
        const size = copied ? layout.sizeOf(run.program.module.typeOf(copied)) : undefined;
        if (size) run.memory.readByValue(value, size);
        const isReadable =
          object?.alive && accesses[index]! & READ && !run.memory.aliasing.isReserved(object, value as Pointer);
        return isReadable ? { ...viewOf(run, object), size } : undefined;
      });
      const mayBeLast = !has('willreturn') && !run.isPromised('willreturn');
      const visible = effects.other & READ ? visibleMemory(run) : undefined;
      run.events.push({ callee: name, op: run.op!, args, passed, visible, printed: run.output.length, mayBeLast });
      run.effects++;
      if (has('noreturn') && !mayBeLast && run.coversAll) unsure('never returns, against willreturn');
      if (has('noreturn')) throw new Stop('exit', `in ${name}`);
      const targets = [...written.map((index) => args[index]!), ...(effects.other & WRITE ? sharedPlaces(run) : [])];
      if (targets.length > 0 && run.options.world.value(unknownWrites, intType(1)) === 1n) overwrite(run, targets);
    }
    if (returned >= 0) return args[returned]!;
    if (isEvent) return inputValue(run, `the result of call ${run.events.length}, to ${name}`, operation.type);
    if (has('noreturn')) unsure('calls a function that never returns');

    const numbers = scalarsOf(args).map((it) => run.concrete(it));
    if (numbers.includes(poison)) return filled(operation.type, () => poison);
    if (numbers.some((it) => it instanceof Vague))
      return filled(operation.type, (it) => anyValue(layout.bitsOf(it), MAYBE_POISON | UNDEF));
    const shown = operation.operands.some(({ type }) => /ptr/.test(type.text)) ? '…' : numbers.join(', ');
    return inputValue(run, `the result of ${name}(${shown})`, operation.type);
  };
}

function viewOf(run: Run, object: MemoryObject): View {
  run.spend(object.bytes.size >> 3);
  return { object, bytes: new Map(object.bytes) };
}

function visibleMemory(run: Run): CallEvent['visible'] {
  const [views, hidden] = [new Map<string, View>(), new Set<string>()];
  for (const [name, object] of run.memory.named) {
    if (run.memory.aliasing.isReserved(object)) hidden.add(name);
    else if (object.isShared && object.bytes.size > 0) views.set(name, viewOf(run, object));
  }
  return { views, hidden };
}

/** What it can reach without being passed it. These are the same on both sides, whatever each has touched so far. */
function sharedPlaces(run: Run): Value[] {
  const { sharedVariables = [], sharedArguments = [] } = run.options;
  const hasRoom = (pointer: Value) => {
    const object = objectOf(pointer);
    const offset = object?.offsetOf((pointer as Pointer).address);
    return object?.kind === 'input' && offset! >= object.from && offset! < object.to;
  };
  return [
    ...sharedVariables.map((name) => run.global(name)),
    ...sharedArguments.map((index) => run.arguments[index]!).filter(hasRoom),
  ];
}

function overwrite(run: Run, pointers: Value[]): void {
  for (const pointer of pointers) {
    if (pointer instanceof Pointer && (pointer.address === 0n || objectOf(pointer)?.constant)) continue;
    // Where a write is not sure to be allowed, it is undefined behaviour of the source, and the input shows nothing.
    run.memory.write(pointer, [BigInt(run.events.length & 1)]);
  }
}
