// Spells launches and command lines for each supported debugger.
import { posix } from 'node:path';
import { range } from 'lodash-es';
import which from 'which';
import type { DebugCommand } from '../../server/base/protocol/operations';

type Launcher = (run: DebugCommand) => { type: string };

/** How each debugger's extension spells a launch. The preferred comes first. */
export const debuggers: Record<string, Launcher> = {
  'llvm-vs-code-extensions.lldb-dap': (run) => ({ type: 'lldb-dap', ...run }),
  'vadimcn.vscode-lldb': (run) => ({ type: 'lldb', ...run }),
  'ms-vscode.cpptools': (run) => ({ type: 'cppdbg', MIMode: defaultTerminalDebugger(), ...run }),
  'webfreak.debug': ({ program, args, cwd }) => ({ type: 'gdb', target: program, arguments: args.join(' '), cwd }),
};

/** Debian has it only with its version in the name. The newest is preferred. */
export function findLldbDap(): string | undefined {
  const names = ['lldb-dap', ...range(30, 17).map((version) => `lldb-dap-${version}`)];
  return names.find((name) => which.sync(name, { nothrow: true }));
}

export interface Stop {
  file: string;
  lineNumber: number;
  /** Which of the line's executions, from 1. */
  hit?: number;
}

export type TerminalDebugger = 'gdb' | 'lldb';

export function defaultTerminalDebugger(): TerminalDebugger {
  return process.platform === 'darwin' ? 'lldb' : 'gdb';
}

/**
 * Arguments as a file for `@file`, which LLVM's and GCC's tools all read. A launch configuration must not hold them:
 * the editor would run a `${command:…}` in one, and some debuggers hand `<a;b>` to a shell.
 */
export function responseFile(args: string[]): string {
  return args.map((arg) => `"${arg.replace(/["'\\]/g, '\\$&')}"\n`).join('');
}

/** The words of a command that stops at a line. */
export function terminalCommand(name: TerminalDebugger, run: DebugCommand, stop: Stop): string[] {
  const { lineNumber, hit = 1 } = stop;
  const file = posix.basename(stop.file).replace(/["'`\\\p{Cc}]/gu, '');
  const line = /\s/.test(file) ? `'${file}':${lineNumber}` : `${file}:${lineNumber}`;
  const { before, flag, skip, rest } = {
    gdb: { before: ['-q', '-ex', `break ${line}`], flag: '-ex', skip: `ignore 1 ${hit - 1}`, rest: '--args' },
    lldb: { before: ['-o', `b ${line}`], flag: '-o', skip: `breakpoint modify -i ${hit - 1}`, rest: '--' },
  }[name];
  return [name, ...before, ...(hit > 1 ? [flag, skip] : []), flag, 'run', rest, run.program, ...run.args];
}
