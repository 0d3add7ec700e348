// Lists the tools that only run passes on a language of their own. Reading inputs and commands needs no more of them.

export interface PassDriver {
  /** The program, whose options are written as those of `opt` are. */
  tool: string;
  /** Also the extension of its files, and the label of its code blocks. It has `//` comments and is never linked. */
  language: string;
  description: string;
  /** Matches a line that only this language has. */
  text: RegExp;
  /** Matches a line with which a source can start, or go on outside any bracket. */
  topLevel: RegExp;
  /** The names of its own options that only choose or check the output. */
  output: RegExp;
  /** Matches an option, with its value, that loads code or names a file to write. */
  unsafe: RegExp;
}

export const passDrivers = [
  {
    tool: 'mlir-opt',
    language: 'mlir',
    description: 'MLIR',
    // func.func @f(     module {     "builtin.module"() ({     %0 = arith.addi %a
    text: /^[ \t]{0,16}(\w{1,40}\.(func|module)\b[^\n]{0,200}[@{]|module( @\S{1,200})?( attributes .{0,4000})? \{[ \t]{0,8}$|(%[^=\n]{1,200} = )?"\w{1,40}\.[\w.]{1,80}"\(|%[\w:, %]{1,200} = (?!va_arg)[a-z_]{2,40}\.[\w.]{1,80} )/m,
    topLevel: /^\s*(\/\/|[#!][\w.]+ *=|module\b|\{-#|(%[^=]+= *)?"?[a-z_]\w*\.[\w.]+["\s])/,
    output:
      /^(emit-bytecode.*|elide-resource-data-from-bytecode|verify-diagnostics|output-split-marker|dump-pass-pipeline|show-dialects|(log|profile)-actions-to|mlir-(generate-reproducer|pass-pipeline-(crash|local)-reproducer|print-ir-.*|timing.*|pass-statistics.*))$/,
    unsafe: /load-\w+-plugin|irdl-file|enable-debugger-hook|snapshot-op-locations|gpu-module-to-binary|library-paths/,
  },
] as const satisfies readonly PassDriver[];

/** By its tool or by its language. */
export const passDriverOf = (name: string | undefined) =>
  passDrivers.find(({ tool, language }) => name === tool || name === language);
