import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, test } from 'vitest';
import * as flags from '../../server/toolchain/coverage/flags';
import { takeOriginLog } from '../../server/toolchain/coverage/origin-log';
import { temporaryFolder } from '../support/cli';

// Building cc1 takes too long for the tests. This has its functions' names, and an allocator that reuses an address.
const declarations = `#include <cstdio>
struct gimple;
union tree_node;
enum dump_flag : unsigned {};
void *ggc_internal_alloc(size_t, void (*)(void *), size_t, size_t);
void debug_gimple_stmt(gimple *);
void debug_generic_expr(tree_node *);
void print_gimple_stmt(FILE *, gimple *, int, dump_flag);
`;
const library = `${declarations}
void *ggc_internal_alloc(size_t size, void (*)(void *), size_t, size_t) { static char room[9]; return room + size; }
void debug_gimple_stmt(gimple *) { puts("statement"); }
void debug_generic_expr(tree_node *) { puts("tree"); }
void print_gimple_stmt(FILE *, gimple *, int indent, dump_flag flag) { printf("%d %u\\n", indent, flag); }
`;
const compiler = `${declarations}
#define MAKER(name, size) extern "C" gimple *name() { return (gimple *)ggc_internal_alloc(size, 0, 0, 1); }
MAKER(make_freed, 1) MAKER(make_rejected, 1) MAKER(make_dumped, 2) MAKER(make_undominated, 3)
int main() {
  make_freed();
  gimple *rejected = make_rejected(), *dumped = make_dumped(), *undominated = make_undominated();
  for (int i = 0; i < 1000; i++) ggc_internal_alloc(4, 0, 0, 1);
  print_gimple_stmt(stdout, dumped, 1, dump_flag(2));
  debug_generic_expr(nullptr);
  debug_gimple_stmt(rejected);
  print_gimple_stmt(stderr, undominated, 3, dump_flag(4));
}`;

test('what is printed as rejected is traced to the function that last allocated it', async () => {
  const cwd = temporaryFolder({ 'library.cc': library, 'compiler.cc': compiler });
  const run = execa({ cwd });
  await run('gcc', [...flags.runtimeCompileFlags, '-c', flags.runtimeSource, flags.gccOriginsSource]);
  const linking = [...flags.coverageLinkFlags(), ...flags.gccOriginsLinkFlags()];
  await run('g++', ['library.cc', 'compiler.cc', 'runtime.o', 'gcc-origins.o', ...linking]);
  const path = join(cwd, 'log');
  const printed = '1 2\ntree\nstatement\n3 4';
  expect((await run('./a.out')).stdout).toBe(printed);
  expect((await run('./a.out', { env: { FAULTLINE_ORIGINS: path } })).stdout).toBe(printed);

  const nameAt = (address) => execaSync('addr2line', ['-f', address.toString(16)], { cwd }).stdout.split('\n')[0];
  const { events } = takeOriginLog(path, (addresses) => addresses.slice(0, 2).map(nameAt));
  expect(events.map(({ frames }) => frames)).toEqual([
    ['make_rejected', 'main'],
    ['make_undominated', 'main'],
  ]);
});

test('the stock cc1 of GCC 12 has the functions that are wrapped', async () => {
  const cc1 = (await execa('gcc-12', ['-print-prog-name=cc1'])).stdout;
  const { stdout } = await execa('nm', ['--dynamic', '--defined-only', '--format=just-symbols', cc1]);
  const defined = new Set(stdout.split('\n'));
  const missing = flags.gccOriginsLinkFlags().filter((flag) => !defined.has(flag.split('=')[1]));
  expect(missing).toEqual([expect.stringContaining('no_dtor')]);
});
