import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Files that define a pass come first, then the code that they call, and then patterns, which many blocks share. */
export function layerOf(path: string, sourceRoot: string | undefined): number {
  if (/\.(pd|md)$/.test(path)) return 0.8;
  if (!path.endsWith('.cc') || /^gcc\/c(-family)?\//.test(path)) return 0;
  return /\bpass_data pass_data_\w+ =/.test(readFileSync(join(sourceRoot!, path), 'latin1')) ? 1 : 0.9;
}

const gimpleMutators =
  'gsi_(replace\\w*|insert_\\w+|remove)|update_stmt_operands|replace_exp|set_range_info|set_nonzero_bits|redirect_edge_and_branch';
const rtlMutators = 'confirm_change_group|add_insn_(before|after)|delete_insn|reorder_insns';

/** Names of the functions through which a pass changes GIMPLE or RTL. */
export const mutators = new RegExp(`^(${gimpleMutators}|${rtlMutators})$`);

const constructorNames = [
  'gimple_(alloc|build|convert|copy)',
  '(fold_)?build(\\d|_(call|constructor|vector|fold))|fold_(convert|unary|binary|ternary)|(make|copy)_node',
  'force_gimple_operand|maybe_push_res_to_seq|create_phi_node|make_phi_node|allocate_phi_node',
  'rtx_alloc|make_\\w*insn_raw|emit_(\\w+_insn|insn|pattern)',
];

/** Names of the functions that make a statement, a tree or an insn to order, by how they start. */
export const constructors = new RegExp(`^(${constructorNames.join('|')})`);
