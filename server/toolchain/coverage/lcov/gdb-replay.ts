// Recovers the stack and the counters of a crash or a hang under gdb.
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { RunContext } from '../../../base/process/context';
import { findProgram } from '../../../base/process/find-program';
import type { Command } from '../../../base/process/runner';
import type { Scratch } from '../../../base/storage/scratch';
import { plainFunctionName } from '../function-name';

// A large debug build takes gdb this long to load.
const loadingSeconds = 120;
const hangCpuSeconds = 2;

const settings = [
  'set startup-with-shell off',
  'set auto-load off',
  'set debuginfod enabled off',
  'set width 0',
  'set print frame-arguments none',
  'set filename-display absolute',
  // From a driver to the tool that it starts.
  'set follow-fork-mode child',
];
const script = [
  'run',
  'echo \\nSTACK\\n',
  'backtrace 128',
  // The call needs room, which an overflowed stack has only further up.
  'set $sp = *(unsigned long *) &__libc_stack_end - 0x100000',
  // Every library's runtime writes its counters from an exit handler.
  'call ((void (*)(int)) exit)(0)',
];

/**
 * Runs the command again under gdb, which makes it exit where it would have died, so that it writes its counters.
 * Returns the stack at that point: empty if the run ended by itself, or without gdb.
 */
export async function replayToExit(command: Command, hangs: boolean, { runner, scratch, timeoutSeconds }: RunContext) {
  const gdb = findProgram('gdb');
  const prlimit = findProgram('prlimit');
  if (!gdb || (hangs && !prlimit)) return [];
  const seconds = command.limits?.seconds ?? timeoutSeconds;
  // The limit ends in a signal, at which gdb stops as it does at a crash.
  const interrupter = hangs
    ? [`--cpu=${Math.min(Math.ceil(seconds), hangCpuSeconds)}:`, plainPath(command.file, scratch)]
    : [];
  const args = [...interrupter, ...command.args.map((arg) => plainArgument(arg, scratch))];
  const result = await runner.run({
    ...command,
    file: gdb,
    access: { ...command.access, role: 'debugger', tools: [command.file] },
    args: [
      ...['-batch', '-nx', ...settings.flatMap((line) => ['-iex', line])],
      ...[`set args ${args.join(' ')}`, ...script].flatMap((line) => ['-ex', line]),
      hangs ? prlimit! : command.file,
    ],
    // gdb holds the tool's debug information, which can exceed any limit that suits the tool.
    limits: { seconds: seconds + loadingSeconds, memoryBytes: 16 * 2 ** 30 },
    onOutput: undefined,
  });
  return parseBacktrace(result.stdout.subarray(result.stdout.lastIndexOf('\nSTACK\n') + 1).toString());
}

// Without a shell, gdb has no way to quote an argument.
const needsNoQuotes = /^[\w@%+=:,./-]+$/;

/** Compilers read arguments from a response file too. */
function plainArgument(arg: string, scratch: Scratch): string {
  return needsNoQuotes.test(arg) ? arg : `@${scratch.store(`"${arg.replace(/["\\]/g, '\\$&')}"`, '.rsp')}`;
}

function plainPath(program: string, scratch: Scratch): string {
  if (needsNoQuotes.test(program)) return program;
  const link = join(scratch.freshDirectory(), basename(program));
  symlinkSync(program, link);
  return link;
}

// #6  0x00005555555553d8 in llvm::foo(int) ()
// #7  llvm::Pass::run (this=..., F=...) at /src/Pass.cpp:44
// #8  0x00007ffff7e10fb2 in raise () from /lib/libc.so.6
const frameLine = /^#\d+ +(?:0x[\da-f]+ in )?(.+?) \([^()]*\)(?: at (.+):(\d+)| from .+)?$/gm;
const aborting = /^(__|(raise|abort|pthread_kill|\?\?)$)/;

/** Innermost first, from where the compiler called the C library to abort. */
export function parseBacktrace(text: string) {
  const frames = [...text.matchAll(frameLine)].map(([, name, file, line]) => ({
    name: plainFunctionName(name!),
    position: file ? { file, line: Number(line) } : undefined,
  }));
  const innermost = frames.findIndex(({ name }) => !aborting.test(name));
  return frames.slice(Math.max(0, innermost));
}
