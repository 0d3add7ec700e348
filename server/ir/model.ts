// The data types of a parsed LLVM IR module.

export type FloatName = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128';

export type Type = { text: string } & (
  | { kind: 'int'; bits: number }
  | { kind: 'float'; bits: number; name: FloatName }
  | { kind: 'ptr'; space: number }
  | { kind: 'vector'; length: number; element: Type; scalable: boolean }
  | { kind: 'array'; length: number; element: Type }
  | { kind: 'struct'; fields: Type[]; packed: boolean }
  | { kind: 'function'; result: Type }
  /** `other` is a label, a token, metadata, an opaque type or a target's own. */
  | { kind: 'void' | 'other' }
);

/** Offsets in the module's text. */
export interface Span {
  start: number;
  end: number;
}

export type OperandValue =
  /** Names keep their sigil: `%sum`, `@table`. */
  | { kind: 'local' | 'global'; name: string }
  /** An integer or a float, as its unsigned bits. */
  | { kind: 'number'; bits: bigint }
  | { kind: 'zero' | 'undef' | 'poison' }
  | { kind: 'list'; elements: Operand[] }
  | { kind: 'splat'; element: Operand }
  | { kind: 'bytes'; bytes: Uint8Array }
  | { kind: 'expression'; operation: Operation }
  /** Such as `blockaddress`, `asm` or `metadata`. */
  | { kind: 'other'; what: string };

/** Its span leaves the type out. */
export type Operand = OperandValue & Span & { type: Type };

/** Name → argument as written, or ''. `align 8` is `align` → `8`; `"a"="b"` is `a` → `b`. Groups are filled in. */
export type Attributes = Map<string, string>;

/** What an instruction and a constant expression share. */
export interface Operation {
  opcode: string;
  /** Of the result. */
  type: Type;
  /** `nsw`, `inbounds`, `nnan`, `volatile`, `tail` and the like. */
  flags: string[];
  /** In the order written. A call has only its arguments here, and a switch its value and then its cases. */
  operands: Operand[];
  /** The blocks that it goes to, a switch's default first. For a phi, where each operand comes from. */
  labels: string[];
  /** Of a comparison, or the operation of an `atomicrmw`. */
  predicate?: string;
  /** What an `alloca` allocates, or a `getelementptr` steps over. */
  elementType?: Type;
  /** Of `extractvalue` and `insertvalue`. */
  indices?: number[];
  align?: number;
  call?: Call;
}

export interface Call {
  callee: Operand;
  attributes: Attributes;
  resultAttributes: Attributes;
  argumentAttributes: Attributes[];
  convention: string;
  bundles: { tag: string; operands: Operand[] }[];
}

export interface Instruction extends Operation, Span {
  /** `%sum`. A value without a name has the number that LLVM gives it. */
  result?: string;
  /** Counted from 1. */
  line: number;
  /** As written, without its indent and comment. A switch takes several lines. */
  text: string;
  /** `range` → `!3` */
  metadata: Map<string, string>;
  /** Its form is unknown to the reader, so only its opcode, result and place hold. */
  unread?: true;
}

export interface Block {
  /** `%entry` */
  label: string;
  instructions: Instruction[];
}

export interface Parameter {
  name: string;
  type: Type;
  attributes: Attributes;
}

export interface IrFunction extends Span {
  name: string;
  line: number;
  /** From `define` to the closing brace. */
  text: string;
  linkage: string;
  convention: string;
  result: Type;
  resultAttributes: Attributes;
  parameters: Parameter[];
  variadic: boolean;
  attributes: Attributes;
  /** The kinds of metadata that are attached to it, such as `dbg`. */
  metadataKinds: string[];
  defined: boolean;
  /** Read when first asked for. Empty for a declaration. */
  readonly blocks: Block[];
}

export interface Global extends Span {
  name: string;
  text: string;
  kind: 'global' | 'constant' | 'alias' | 'ifunc';
  linkage: string;
  /** `unnamed_addr`, `thread_local`, `externally_initialized` and the like. */
  attributes: Attributes;
  metadataKinds: string[];
  type: Type;
  /** Or what an alias stands for. */
  initializer?: Operand;
  align?: number;
}

export interface Module {
  text: string;
  dataLayout: string;
  triple: string;
  functions: Map<string, IrFunction>;
  globals: Map<string, Global>;
  /** `!3` → `!{i32 0, i32 8}` */
  metadata: Map<string, string>;
  /** The first line of each definition or declaration that could not be read. */
  unread: string[];
  /** Reads a type that an attribute such as `byval` names. */
  typeOf(text: string): Type;
}

export const voidType: Type = { kind: 'void', text: 'void' };
export const intType = (bits: number): Type => ({ kind: 'int', bits, text: `i${bits}` });
export const pointerType = (space = 0): Type => ({
  kind: 'ptr',
  space,
  text: space ? `ptr addrspace(${space})` : 'ptr',
});

export function vectorType(length: number, element: Type, scalable = false): Type {
  const text = `<${scalable ? 'vscale x ' : ''}${length} x ${element.text}>`;
  return { kind: 'vector', length, element, scalable, text };
}

export function structType(fields: Type[], packed = false): Type {
  const inner = `{ ${fields.map((field) => field.text).join(', ')} }`;
  return { kind: 'struct', fields, packed, text: packed ? `<${inner}>` : inner };
}

/** A vector's element type, or the type itself. */
export const scalarOf = (type: Type): Type => (type.kind === 'vector' ? type.element : type);

/** `scalar`, in as many lanes as `shape` has. */
export const shapedLike = (shape: Type, scalar: Type): Type =>
  shape.kind === 'vector' ? vectorType(shape.length, scalar, shape.scalable) : scalar;

export function memberOf(type: Type, index: number): Type | undefined {
  if (type.kind === 'struct') return type.fields[index];
  return type.kind === 'array' || type.kind === 'vector' ? type.element : undefined;
}

export const instructionsOf = ({ blocks }: IrFunction): Instruction[] => blocks.flatMap((block) => block.instructions);

/** Whether nothing outside the module can name it. */
export const isInternal = ({ linkage }: { linkage: string }) => linkage === 'internal' || linkage === 'private';

/** The name of the function that it calls directly. */
export const calleeOf = ({ call }: Operation) => (call?.callee.kind === 'global' ? call.callee.name : undefined);
