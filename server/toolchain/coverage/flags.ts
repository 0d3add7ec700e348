// The flags and sources that add coverage to a compiler.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Fixed addresses, stacks that can be walked, and functions that the linker can drop. */
const layoutFlags = ['-fno-pic', '-fno-pie', '-fno-omit-frame-pointer', '-ffunction-sections'];

/** With these clang flags, a file gives the blocks, lines, stacks and branches that a probe works with. */
export const coverageCompileFlags = [
  '-O0',
  '-gline-tables-only',
  // The block map reads this version's line tables.
  '-gdwarf-4',
  ...layoutFlags,
  '-fsanitize-coverage=bb,no-prune,trace-pc-guard,pc-table',
];

/**
 * Addresses in the block map hold only in an executable that is not relocated. A run of a tool that reads its own
 * arguments has to start at `main`, which the runtime does where it has no parser of options to stand in for.
 */
export const coverageLinkFlags = (readsOwnArguments = false) => [
  ...['-no-pie', '-Wl,--gc-sections', '-Wl,--wrap=main'],
  ...wrapsOf(runtimeSource).filter((flag) => !readsOwnArguments || !flag.includes('ParseCommandLineOptions')),
];

/** Compile it with `runtimeCompileFlags`, and link it into each instrumented tool. */
export const runtimeSource = join(__dirname, 'runtime.c');
export const runtimeCompileFlags = ['-O2', '-fno-pie', '-fno-omit-frame-pointer'];

/** Compile it like the runtime, and link it into LLVM's tools with `machineMarksLinkFlags`. */
export const machineMarksSource = join(__dirname, 'machine-marks.c');
export const machineMarksLinkFlags = () => wrapsOf(machineMarksSource);

/** Compile it like the runtime, and link it into `opt`. */
export const transformsSource = join(__dirname, 'transforms.c');

/** The tracers. Compile them against LLVM's headers with `tracerCompileFlags`, and link them into `opt`. */
export const originsSource = join(__dirname, 'origins.cpp');
export const verifiersSource = join(__dirname, 'verifiers.cpp');
export const answersSource = join(__dirname, 'answers.cpp');
export const tracingHeader = join(__dirname, 'tracing.h');
export const tracerCompileFlags = ['-O1', '-g0', '-w', ...layoutFlags, '-fno-lto', '-fno-access-control'];

/** Compile it like the runtime, and link it into `cc1` with `gccOriginsLinkFlags`. */
export const gccOriginsSource = join(__dirname, 'gcc-origins.c');
export const gccOriginsLinkFlags = () => wrapsOf(gccOriginsSource);

/** For each mangled name that the source stands in for. */
export function wrapsOf(source: string): string[] {
  const names = readFileSync(source, 'utf8').match(/(?<=\(|__wrap_)_Z\w+/g)!;
  return [...new Set(names)].map((name) => `-Wl,--wrap=${name}`);
}
