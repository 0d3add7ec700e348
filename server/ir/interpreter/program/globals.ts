// Allocates and initialises global variables.
import { isInternal, type Global, type Operand } from '../../model';
import { MemoryObject, undefByte } from '../machine/objects';
import type { Run } from '../machine/run';
import { notModelled } from '../machine/stop';
import type { Value } from '../machine/values';
import { regionSize } from '../machine/world';
import { requireKnownMetadata } from './allow-list';
import { constantOf } from './constants';

/** Whether the linker may put another definition in its place. */
const isInterposable = ({ linkage }: { linkage: string }) => /^(weak|linkonce|common|extern_weak)$/.test(linkage);

const hasSharedAddress = (global: Global) => !isInternal(global) && !global.attributes.has('unnamed_addr');

/** Whether code outside the module can change it, and tell it from any other. */
export const isSharedVariable = (global: Global) => global.kind === 'global' && hasSharedAddress(global);

/** The address of a global or a function, whose object is made when it is first met. */
export function createGlobal(run: Run, name: string, register: (pointer: Value) => void): void {
  const { module, layout } = run.program;
  const global = module.globals.get(name);
  const placed = (object: MemoryObject) => {
    run.memory.named.set(name, object);
    register(object.base);
    return object;
  };
  if (module.functions.has(name)) return void placed(run.memory.allocate(name, 'function', 0, 1));
  if (!global || global.kind === 'ifunc') notModelled(`the definition of ${name}`);
  requireKnownMetadata(global.metadataKinds);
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
  const { addresses } = run.options;
  const object = placed(
    addresses && hasSharedAddress(global)
      ? new MemoryObject(name, 'global', addresses.of(name, size, align, bits), 0, size, align)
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
