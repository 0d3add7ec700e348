import { DataLayout } from '../../layout';
import { instructionsOf, type Instruction, type IrFunction, type Module, type Operand, type Type } from '../../model';
import { readModule } from '../../reader';
import { constraintOf, type Constraint } from '../semantics/attributes';
import { semanticsOf } from '../semantics';
import type { Context, Semantics } from '../semantics/lifting';
import { AliasTags } from './alias-tags';
import { effectsOf, type Effects } from './effects';
import type { Run } from './run';
import { notModelled, Stop } from './stop';
import { anyValue, filled, nothing, nullPointer, poison, UNDEF, type Value } from './values';

/** An instruction, ready to run. */
export interface Op {
  instruction: Instruction;
  /** Unique in its program. */
  id: number;
  /** Of its result, among the frame's values. */
  slot: number;
  /** Each a slot or a constant. A call's are its arguments, then its bundles' operands, and last its callee. */
  operands: (number | Constant)[];
  semantics: Semantics;
  /** The blocks of its labels. */
  targets: number[];
}

/** A function, ready to run. */
export interface Code {
  source: IrFunction;
  blocks: { phis: Op[]; body: Op[]; terminator: Op }[];
  slots: number;
  effects: Effects;
  parameters: (Constraint | undefined)[];
  result?: Constraint;
}

type Constant = (run: Run) => Value;

const mostScalars = 4096;

/** A module, whose functions are translated when they are first called. */
export class Program {
  readonly module: Module;
  readonly layout: DataLayout;
  readonly tags: AliasTags;
  private readonly codes = new Map<IrFunction, Code>();
  private ops = 0;
  private loaded?: Set<string>;

  constructor(text: string, dataLayout?: string) {
    this.module = readModule(text);
    this.layout = new DataLayout(dataLayout || this.module.dataLayout);
    this.tags = new AliasTags(this.module);
  }

  /** Those that some instruction loads from by name. */
  get loadedGlobals(): Set<string> {
    const loads = () => [...this.module.text.matchAll(/= load [^@\n]*(@[-\w.$]+)/g)].map((match) => match[1]!);
    return (this.loaded ??= new Set(loads()));
  }

  codeOf(source: IrFunction): Code {
    if (!this.codes.has(source)) this.codes.set(source, this.translate(source));
    return this.codes.get(source)!;
  }

  private translate(source: IrFunction): Code {
    const context: Context = { program: this, layout: this.layout, within: source };
    const named = [...source.parameters.map((it) => it.name), ...instructionsOf(source).map((it) => it.result)];
    const slots = new Map(named.map((name, slot) => [name, slot]));
    const labels = new Map(source.blocks.map((block, index) => [block.label, index]));
    const find = (places: Map<string | undefined, number>, name: string) =>
      places.get(name) ?? notModelled(`IR that uses ${name} and does not define it`);
    let slot = source.parameters.length;

    const translate = (instruction: Instruction): Op => {
      const { call, operands } = instruction;
      const all = call ? [...operands, ...call.bundles.flatMap((it) => it.operands), call.callee] : operands;
      return {
        instruction,
        id: this.ops++,
        slot: slot++,
        operands: all.map((it) => (it.kind === 'local' ? find(slots, it.name) : constantOf(it, this))),
        targets: instruction.labels.map((label) => find(labels, label)),
        semantics: deferring(() => {
          if (instruction.unread) notModelled(`the instruction ${instruction.opcode}`);
          for (const { type } of [instruction, ...operands]) requireModelled(type);
          return semanticsOf(instruction, { ...context, instruction });
        }),
      };
    };
    const blocks = source.blocks.map(({ instructions }) => {
      const ops = instructions.map(translate);
      const terminator = ops.pop() ?? notModelled('a block without instructions');
      const isPhi = (op: Op) => op.instruction.opcode === 'phi';
      return { phis: ops.filter(isPhi), body: ops.filter((op) => !isPhi(op)), terminator };
    });
    if (blocks.length === 0) notModelled('a function without blocks');
    for (const { type } of source.parameters) requireModelled(type);
    return {
      ...{ source, blocks, slots: named.length, effects: effectsOf(source.attributes) },
      parameters: source.parameters.map(({ attributes, type }) => constraintOf(attributes, type, context)),
      result: constraintOf(source.resultAttributes, source.result, context),
    };
  }
}

/** What is not modelled matters only to the runs that reach it. */
function deferring<Args extends unknown[]>(make: () => (...args: Args) => Value): (...args: Args) => Value {
  try {
    return make();
  } catch (stop) {
    if (!(stop instanceof Stop)) throw stop;
    return () => {
      throw stop;
    };
  }
}

/** Returns how many members it has. An empty one counts too. */
function requireModelled(type: Type): number {
  let scalars = 1;
  if (type.kind === 'other' && type.text !== 'metadata') notModelled(`the type ${type.text.replace(/\(.*/s, '')}`);
  if (type.kind === 'vector' && type.scalable) notModelled('scalable vectors');
  if (type.kind === 'int' && type.bits > 1 << 16) notModelled('integers of more than 65,536 bits');
  if (type.kind === 'vector' || type.kind === 'array') scalars = type.length * requireModelled(type.element);
  if (type.kind === 'struct') scalars = type.fields.reduce((sum, field) => sum + requireModelled(field), 0);
  return scalars > mostScalars ? notModelled(`values with more than ${mostScalars} members`) : Math.max(1, scalars);
}

export function constantOf(operand: Operand, program: Program): Constant {
  const { layout } = program;
  const { type } = operand;
  const always = (value: Value) => () => value;
  const all = (operands: Operand[]) => {
    const parts = operands.map((part) => constantOf(part, program));
    return (run: Run) => parts.map((part) => part(run));
  };
  return deferring((): Constant => {
    requireModelled(type);
    switch (operand.kind) {
      case 'number':
        return always(operand.bits);
      case 'zero':
        return always(filled(type, (scalar) => (scalar.kind === 'ptr' ? nullPointer : 0n)));
      case 'undef':
        return always(filled(type, (scalar) => anyValue(layout.bitsOf(scalar), UNDEF)));
      case 'poison':
        return always(filled(type, () => poison));
      case 'bytes':
        return always([...operand.bytes].map(BigInt));
      case 'global':
        // An intrinsic has no address, and needs no declaration.
        return operand.name.startsWith('@llvm.') ? always(nothing) : (run) => run.global(operand.name);
      case 'list':
        return all(operand.elements);
      case 'splat':
        return all(new Array<Operand>(type.kind === 'vector' ? type.length : 0).fill(operand.element));
      case 'expression': {
        const semantics = semanticsOf(operand.operation, { program, layout });
        const operands = all(operand.operation.operands);
        return (run) => semantics(run, operands(run));
      }
      case 'local':
        return notModelled('a constant that names a local value');
      case 'other':
        return operand.what === 'metadata' ? always(nothing) : notModelled(operand.what);
    }
  });
}
