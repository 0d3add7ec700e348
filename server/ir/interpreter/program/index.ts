// Translates the functions of a module into closures that a run executes.
import { DataLayout } from '../../layout';
import { instructionsOf, type Instruction, type IrFunction, type Module } from '../../model';
import { readModule } from '../../reader';
import { AliasTags } from '../machine/alias-tags';
import { effectsOf } from '../machine/effects';
import type { Rules } from '../machine/rules';
import type { Code, Executable, Op } from '../machine/run';
import { notModelled } from '../machine/stop';
import { nothing } from '../machine/values';
import { constraintOf } from '../semantics/attributes';
import type { Context } from '../semantics/lifting';
import { requireKnownAnnotations, requireKnownHeader } from './allow-list';
import { constantOf, deferring, requireModelled } from './constants';
import { execute, isBranchOrReturn } from './execute';
import { hasReorderableLoop, withAttributeFlags } from './float-licences';
import { createGlobal } from './globals';
import { semanticsOf } from './instructions';

/** A module, whose functions are translated when they are first called. */
export class Program implements Executable {
  readonly module: Module;
  readonly layout: DataLayout;
  readonly tags: AliasTags;
  readonly execute = execute;
  readonly createGlobal = createGlobal;
  private readonly codes = new Map<IrFunction, Code>();
  private ops = 0;
  private loaded?: Set<string>;

  constructor(
    text: string,
    readonly rules: Rules = {},
    dataLayout?: string,
  ) {
    this.module = readModule(text);
    this.layout = new DataLayout(dataLayout || this.module.dataLayout);
    this.tags = new AliasTags(this.module);
  }

  get loadedGlobals(): Set<string> {
    const loads = () => [...this.module.text.matchAll(/= load [^@\n]*(@[-\w.$]+)/g)].map((match) => match[1]!);
    return (this.loaded ??= new Set(loads()));
  }

  codeOf(source: IrFunction): Code {
    if (!this.codes.has(source)) this.codes.set(source, this.translate(source));
    return this.codes.get(source)!;
  }

  private translate(source: IrFunction): Code {
    requireKnownHeader(source);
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
          requireKnownAnnotations(instruction);
          if (isBranchOrReturn(instruction)) return () => nothing;
          return withAttributeFlags(semanticsOf(instruction, { ...context, instruction }), instruction, source);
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
      hasReorderableLoop: hasReorderableLoop(source, this),
      parameters: source.parameters.map(({ attributes, type }) => constraintOf(attributes, type, context)),
      result: constraintOf(source.resultAttributes, source.result, context),
    };
  }
}
