import { readFileSync } from 'node:fs';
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

/** Compile it against LLVM's headers, and link it into `opt` with `originsLinkFlags`. */
export const originsSource = join(__dirname, 'origins.cpp');
export const originsCompileFlags = [
  '-O1',
  '-g0',
  '-w',
  '-fno-pic',
  '-fno-pie',
  '-fno-omit-frame-pointer',
  '-ffunction-sections',
  '-fno-lto',
];

export function originsLinkFlags(): string[] {
  const names = readFileSync(originsSource, 'utf8').match(/(?<=\(|__wrap_)_Z\w+/g)!;
  return [...new Set(names)].map((name) => `-Wl,--wrap=${name}`);
}
