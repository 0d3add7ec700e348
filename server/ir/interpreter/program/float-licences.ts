// Finds what a function's attributes and loop hints allow to be done with its floating-point values.
import { instructionsOf, type Instruction, type IrFunction, type Type } from '../../model';
import type { Executable, Semantics } from '../machine/run';
import { mapScalars, type Value } from '../machine/values';
import { flagFilter, formatOf } from '../semantics/float-rules';

const flagsOfAttributes = {
  'no-nans-fp-math': 'nnan',
  'no-infs-fp-math': 'ninf',
  'no-signed-zeros-fp-math': 'nsz',
  'unsafe-fp-math': 'nsz',
};

/** A pass may turn these attributes into flags on any instruction, even on a phi that was a load in the source. */
export function withAttributeFlags(semantics: Semantics, instruction: Instruction, within: IrFunction): Semantics {
  const flags = Object.entries(flagsOfAttributes).flatMap(([name, flag]) =>
    within.attributes.get(name) === 'true' ? [flag] : [],
  );
  if (flags.length === 0) return semantics;
  const filterOf = (type: Type) => flagFilter({ ...instruction, flags }, formatOf(type));
  const types = [...instruction.operands.map(({ type }) => type), instruction.type];
  const filters = types.map(filterOf);
  return (run, operands) => {
    if (!run.coversAll) return semantics(run, operands);
    const filtered = (value: Value, at: number) =>
      filters[at] ? mapScalars(value, types[at]!, (lane) => filters[at]!(run, lane)) : value;
    const given = operands.map((value, at) => (at < instruction.operands.length ? filtered(value, at) : value));
    return filtered(semantics(run, given), types.length - 1);
  };
}

/** The vectoriser takes a request to vectorise a loop as permission to reorder its sums and products. */
export function hasReorderableLoop(source: IrFunction, { tags, rules }: Executable): boolean {
  if (rules.forcesVectorization) {
    const places = new Map(source.blocks.map(({ label }, at) => [label, at]));
    const goesBack = (it: Instruction | undefined, from: number) => it?.labels.some((to) => places.get(to)! <= from);
    if (source.blocks.some(({ instructions }, at) => goesBack(instructions.at(-1), at))) return true;
  }
  // The set grows by the nodes that each one holds, which is where the hints for a follow-up loop are.
  const nodes = new Set(instructionsOf(source).flatMap(({ metadata }) => metadata.get('llvm.loop') ?? []));
  for (const node of nodes) {
    const fields = tags.fields(node);
    const [name, value = ''] = fields;
    if (name === '!"llvm.loop.vectorize.enable"' && !/ (false|0)$/.test(value)) return true;
    if (name === '!"llvm.loop.vectorize.width"' && !/ [01]$/.test(value)) return true;
    for (const field of fields) if (/^!\d/.test(field)) nodes.add(field);
  }
  return false;
}
