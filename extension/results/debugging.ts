import { posix } from 'node:path';
import type { DebugCommand } from '../../server/protocol/operations';

/** Debugger extensions, the preferred first, with how each spells a launch. */
export const debuggers = [
  { extension: 'llvm-vs-code-extensions.lldb-dap', launch: (run: DebugCommand) => ({ type: 'lldb-dap', ...run }) },
  { extension: 'vadimcn.vscode-lldb', launch: (run: DebugCommand) => ({ type: 'lldb', ...run }) },
  {
    extension: 'ms-vscode.cpptools',
    launch: (run: DebugCommand) => ({ type: 'cppdbg', MIMode: defaultTerminalDebugger(), ...run }),
  },
  {
    extension: 'webfreak.debug',
    launch: ({ program, args, cwd }: DebugCommand) => ({
      type: 'gdb',
      target: program,
      arguments: args.join(' '),
      cwd,
    }),
  },
];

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

/** The words of a command that stops at a line. `path` may be any tail of the file's path. */
export function terminalCommand(name: TerminalDebugger, run: DebugCommand, path: string, line: number): string[] {
  const file = posix.basename(path).replace(/["'`\\\p{Cc}]/gu, '');
  const stop = /\s/.test(file) ? `'${file}':${line}` : `${file}:${line}`;
  return name === 'gdb'
    ? ['gdb', '-q', '-ex', `break ${stop}`, '-ex', 'run', '--args', run.program, ...run.args]
    : ['lldb', '-o', `b ${stop}`, '-o', 'run', '--', run.program, ...run.args];
}
