// Reads the errors of a compiler that failed to build.
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { diagnostic } from '../base/diagnostics';
import { FaultlineError } from '../base/diagnostics/errors';
import type { CompileError } from '../base/protocol/operations';

// lib/IR/Value.cpp:12:7: error: use of undeclared identifier 'x'
const compilerError = /^(.+?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)$/gm;
// ld.lld: error: undefined symbol: helper(int)
// >>> referenced by Value.cpp:12 (/src/llvm/lib/IR/Value.cpp:12)
const linkerError = /error: (undefined .*symbol: .*)\n>>> referenced by .*?:\d+ \((.+):(\d+)\)$/gm;

/** The errors in the output of clang, GCC or lld, each once. */
export function parseCompileErrors(output: string, cwd: string): CompileError[] {
  const text = stripVTControlCharacters(output);
  const errors = new Map<string, CompileError>();
  const add = (path: string, line: string, column: string, message: string) => {
    const error = { path: resolve(cwd, path), line: Number(line), column: Number(column), message };
    errors.set(JSON.stringify(error), error);
  };
  for (const [, path, line, column, message] of text.matchAll(compilerError))
    add(path!, line!, column ?? '1', message!);
  for (const [, message, path, line] of text.matchAll(linkerError)) add(path!, line!, '1', message!);
  return [...errors.values()];
}

/** The compiler's own sources do not compile or link. */
export class CompileFailure extends FaultlineError {
  readonly errors: CompileError[];

  /** `what` is the file or tool that was being built, and `cwd` the folder that paths in `output` start from. */
  constructor(
    what: string,
    readonly output: string,
    cwd: string,
  ) {
    const errors = parseCompileErrors(output, cwd);
    const shown = errors.length
      ? errors.slice(0, 5).map(({ path, line, column, message }) => `${path}:${line}:${column}: ${message}`)
      : output.trim().split('\n').slice(0, 12);
    super(diagnostic('compiler-does-not-build', { what, output: shown.join('\n') }), 'show-log');
    this.errors = errors;
  }
}
