import { isInternal, type Global, type Operand } from '../../model';
import { undefByte } from './bytes';
import { MemoryObject, sharedArena } from './memory';
import { constantOf } from './program';
import type { Run } from './run';
import { notModelled } from './stop';
import { Pointer, type Value } from './values';
import { regionSize } from './world';

/** Gives each global that others can name one address, for all the runs of a comparison. */
export class SharedAddresses {
  private readonly arena = sharedArena();
  private readonly taken = new Map<string, bigint>();

  of(name: string, size: number, align: number, pointerBits: number): bigint {
    // A pass may raise the alignment of a global that its module defines.
    const generous = Math.max(align, Math.min(4096, regionSize(pointerBits) / 64));
    if (!this.taken.has(name)) this.taken.set(name, this.arena.take(size, generous, pointerBits));
    return this.taken.get(name)!;
  }
}

/** Whether the linker may put another definition in its place. */
const isInterposable = ({ linkage }: { linkage: string }) => /^(weak|linkonce|common|extern_weak)$/.test(linkage);

/** Whether code outside the module can change it, and tell it from any other. */
export const isSharedVariable = (global: Global) =>
  global.kind === 'global' && !isInternal(global) && !global.attributes.has('unnamed_addr');

/** The address of a global or a function, whose object is made when it is first met. */
export function createGlobal(run: Run, name: string, register: (pointer: Value) => void): void {
  const { module, layout } = run.program;
  const global = module.globals.get(name);
  const placed = (object: MemoryObject) => {
    run.memory.named.set(name, object);
    register(new Pointer(object.anchor, object));
    return object;
  };
  if (module.functions.has(name)) return void placed(run.memory.allocate(name, 'function', 0, 1));
  if (!global || global.kind === 'ifunc') notModelled(`the definition of ${name}`);
  if (global.kind === 'alias') {
    if (isInterposable(global) || !global.initializer) notModelled('aliases that the linker may replace');
    return register(constantOf(global.initializer, run.program)(run));
  }

  const space = Number(global.attributes.get('addrspace') ?? 0);
  const { bits } = layout.pointer(space);
  const isKnown = !isInterposable(global) && !global.attributes.has('externally_initialized');
  const initializer = isKnown || run.options.fromStart ? global.initializer : undefined;
  // `external global [0 x i8]` is of any size.
  const size = layout.sizeOf(global.type) || (global.initializer ? 0 : Math.min(4096, regionSize(bits) / 16));
  const align = global.align ?? Math.max(layout.alignOf(global.type), run.coversAll ? 1 : 16);
  const isShared = !isInternal(global) && !global.attributes.has('unnamed_addr');
  const object = placed(
    isShared
      ? new MemoryObject(name, 'global', run.options.addresses.of(name, size, align, bits), 0, size, align)
      : run.memory.allocate(name, 'internal', size, align, space),
  );
  object.constant = global.kind === 'constant';
  if (initializer && (object.constant || isInternal(global) || run.options.fromStart)) {
    object.blank = 0n;
    initialise(run, object, 0, initializer);
  } else if (run.options.wholeProgram) notModelled(`the external variable ${name}`);
  else object.blank = undefined;
}

function initialise(run: Run, object: MemoryObject, offset: number, value: Operand): void {
  const { codec } = run.memory;
  if (value.kind === 'zero') return;
  if (value.kind === 'bytes') return value.bytes.forEach((byte, at) => object.initial.set(offset + at, BigInt(byte)));
  if (value.kind === 'undef' && value.type === run.program.module.globals.get(object.name)?.type) {
    return void (object.blank = undefByte);
  }
  run.spend(1);
  const parts = value.kind === 'list' && codec.partsOf(value.type);
  if (parts) return parts.forEach(([, at], index) => initialise(run, object, offset + at, value.elements[index]!));
  const bytes = codec.encode(constantOf(value, run.program)(run), value.type);
  bytes.forEach((byte, at) => object.initial.set(offset + at, byte));
}
