import { join } from 'node:path';

/** With these clang flags, a file gives the blocks, lines, stacks and branches that a probe works with. */
export const coverageCompileFlags = [
  '-O0',
  '-gline-tables-only',
  // The block map reads this version's line tables.
  '-gdwarf-4',
  '-fno-pic',
  '-fno-pie',
  '-fno-omit-frame-pointer',
  '-ffunction-sections',
  '-fsanitize-coverage=bb,no-prune,trace-pc-guard,pc-table',
];

/** Addresses in the block map hold only in an executable that is not relocated. The runtime starts before `main`. */
export const coverageLinkFlags = ['-no-pie', '-Wl,--gc-sections', '-Wl,--wrap=main'];

/** Compile it with `runtimeCompileFlags`, and link it into each instrumented tool. */
export const runtimeSource = join(__dirname, 'runtime.c');
export const runtimeCompileFlags = ['-O2', '-fno-pie', '-fno-omit-frame-pointer'];
