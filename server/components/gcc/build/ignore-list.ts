// Lists the functions of GCC that get no coverage.
import { join } from 'node:path';
import { readQuietly } from '../../../base/storage/files';

/** Templates and namespaces of GCC's containers and number types, as the start of their names. */
const supportScopes = [
  ...['vec', 'auto_vec', 'va_heap', 'va_gc', 'va_gc_atomic', 'vec_prefix', 'vnull', 'array_slice'],
  ...['hash_table', 'hash_map', 'hash_set', 'simple_hashmap_traits', 'pointer_hash', 'int_hash', 'inchash'],
  ...['default_hash_traits', 'xcallocator', 'ggc_remove', 'typed_noop_remove', 'typed_free_remove'],
  ...['wi', 'generic_wide_int', 'wide_int_storage', 'wide_int_ref_storage', 'fixed_wide_int_storage'],
  ...['trailing_wide_ints', 'trailing_wide_int_storage', 'poly_int', 'poly_int_pod', 'poly_int_traits'],
  ...['widest_int_storage', 'is_a_helper', 'reinterpret_is_a_helper', 'opt_mode', 'pod_mode', 'mode_iterator'],
  ...['scalar_int_mode', 'scalar_float_mode', 'scalar_mode', 'complex_mode', 'fixed_size_mode'],
  ...['base_pool_allocator', 'object_allocator', 'memory_block_pool', 'auto_bitmap', 'auto_sbitmap'],
  ...['auto_timevar', 'fibonacci_heap', 'fibonacci_node', 'generic_subrtx_iterator', '__gnu_cxx'],
];

/** Headers of inline accessors. Each file gets its own copy of them, and every pass runs them all the time. */
const accessorHeaders = [
  ...['vec.h', 'hash-table.h', 'is-a.h', 'ggc.h', 'hwint.h', 'poly-int.h', 'wide-int.h', 'machmode.h'],
  ...['bitmap.h', 'sbitmap.h', 'sparseset.h', 'hard-reg-set.h', 'timevar.h', 'dumpfile.h', 'basic-block.h'],
  ...['tree.h', 'gimple.h', 'gimple-expr.h', 'gimple-iterator.h', 'gimple-ssa.h', 'ssa-iterators.h', 'rtl.h'],
];

// GNU style starts a definition's name in the first column:
// gimple_code (const gimple *g)
const definition = /^([A-Za-z_]\w*) \(/gm;

/** For clang's -fsanitize-coverage-ignorelist: code that is never at fault, and would double the time of a run. */
export function coverageIgnoreList(sourceRoot: string): string {
  const functions = accessorHeaders.flatMap((header) =>
    [...readQuietly(join(sourceRoot, 'gcc', header), 'latin1').matchAll(definition)].map((match) => match[1]!),
  );
  const mangled = (name: string) => `${name.length}${name}`;
  const patterns = [
    ...['_ZSt*', '_ZNSt*', '_ZNKSt*', '_Znw*'],
    ...supportScopes.map((scope) => `_ZN{,K}${mangled(scope)}*`),
    ...[...new Set(functions)].map((name) => `_Z{,L}${mangled(name)}*`),
  ];
  return patterns.map((pattern) => `fun:${pattern}\n`).join('');
}
