// Screens compiler flags for those that write files or run other code.
import { errorOf } from '../base/diagnostics/errors';
import type { PassDriver } from '../base/protocol/pass-drivers';
import { passDriverOf } from '../base/protocol/pass-drivers';
import type { CompilerName } from '../base/protocol/report';
import { checkNesting } from './limits';
import { harmlessLongOptions, optionTables, readsPath, type Dialect } from './option-tables';

interface Screening {
  args: string[];
  /** The files that the command compiles, as it names them. */
  inputs: string[];
  /** Options that were left out although they do more than choose the output. */
  dropped: string[];
  trusted: boolean;
}

/** Flags from a reproducer or a saved report, without output options. Throws on those that would run other code. */
export function safeFlags(compiler: CompilerName, args: readonly string[]): string[] {
  return screenFlags(compiler, args, { trusted: false }).args;
}

/** Trusted flags, which the user typed, lose only their output options and inputs. */
export function screenFlags(compiler: CompilerName, words: readonly string[], { trusted }: { trusted: boolean }) {
  words.forEach(checkNesting);
  if (!trusted) words.forEach(refuseResponseFile);
  const cc1 = compiler === 'clang' && words[0] === '-cc1';
  const driver = passDriverOf(compiler);
  const dialect = compiler === 'opt' || compiler === 'llc' || driver ? 'llvm' : cc1 ? 'cc1' : 'driver';
  const { args, inputs, dropped } = screen(dialect, words.slice(cc1 ? 1 : 0), trusted);
  if (driver) return { args: withoutOwnOutput(driver, args, trusted), inputs, dropped };
  return { args: cc1 ? ['-cc1', ...args] : args, inputs, dropped };
}

function withoutOwnOutput({ output, unsafe }: PassDriver, args: string[], trusted: boolean): string[] {
  const refused = trusted ? undefined : args.find((word) => unsafe.test(word));
  if (refused) refuse(refused);
  let isKept = true;
  // A word that is no option is the value of the one before.
  return args.filter((word) => (isKept = word.startsWith('-') ? !output.test(optionName(word)) : isKept));
}

// %s   -   <source>   /tmp/a.ll   crash.c.txt
const inputName = /^(-|%[st].*|<source>|.*\.(ll|bc|mir|c|cc|cpp|cxx|c\+\+|i|ii|h|s|o|a|so|txt))$/is;

export function looksLikeInput(word: string): boolean {
  return (
    (inputName.test(word) || !!passDriverOf(/\.(\w+)$/.exec(word)?.[1])) && (word === '-' || !word.startsWith('-'))
  );
}

function screen(dialect: Dialect, words: readonly string[], trusted: boolean): Screening {
  const result: Screening = { args: [], inputs: [], dropped: [], trusted };
  const rest = words.flatMap(separateForwarder).reverse();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === '--') continue;
    // A stray word of the user's is left for the compiler to take or to complain about.
    if (trusted && !word.startsWith('-') && (word.startsWith('@') || !looksLikeInput(word))) result.args.push(word);
    else if (word === '-' || !word.startsWith('-')) result.inputs.push(word);
    else if (dialect !== 'llvm' && forwarder.test(word)) screenForwarded(word, takeForwarded(word, rest), result);
    else if (dialect !== 'llvm' && /^-W[lap],/.test(word)) screenForOtherTool([word], word.split(',').slice(1), result);
    else screenOption(dialect, takesNextWord(dialect, word, rest) ? [word, rest.pop()!] : [word], result);
  }
  return result;
}

function optionName(word: string): string {
  return word.replace(/^-+/, '').split('=', 1)[0]!;
}

function takesNextWord(dialect: Dialect, word: string, rest: readonly string[]): boolean {
  const next = rest.at(-1);
  if (next === undefined || word.includes('=')) return false;
  // -target-feature -sse4.2
  if (dialect === 'cc1' && word === '-target-feature') {
    return /^[+-](?!o$)[a-z\d][\w.-]*$/.test(next) && !optionTables.cc1.unsafe.test(optionName(next));
  }
  // A word that could be an option is always screened as one.
  if (next.startsWith('-') && !/^-\d*$/.test(next)) return false;
  const table = optionTables[dialect];
  const name = optionName(word);
  if (table.separate.test(name) || readsPath.test(name)) return true;
  // LLVM has thousands of options, and any that has a value may be written `-force-vector-width 4`.
  if (dialect === 'driver' || /^O.?$/.test(name) || table.output.test(name)) return false;
  return !looksLikeInput(next) && !next.includes('/');
}

function screenOption(dialect: Dialect, option: string[], result: Screening): void {
  const table = optionTables[dialect];
  const word = option[0]!;
  const name = optionName(word);
  const value = option[1] ?? (word.includes('=') ? word.slice(word.indexOf('=') + 1) : undefined);
  if (table.output.test(name)) return;
  if (result.trusted) return void result.args.push(...option);

  if (table.unsafe.test(name) || (name === 'fuse-ld' && value?.includes('/'))) refuse(option.join(' '));
  if (dialect === 'llvm' && /^(p|passes.*)$/.test(name)) refuseUnsafePasses(value ?? '');
  const unknownLongOption = dialect !== 'llvm' && word.startsWith('--') && !harmlessLongOptions.test(name);
  const lacksValue = value === undefined && table.separate.test(name);
  if (table.incidental.test(name) || unknownLongOption || lacksValue || mayNameOutput(dialect, name, option)) {
    result.dropped.push(option.join(' '));
  } else {
    result.args.push(...option);
  }
}

/** No table is complete, so an option that names a path is only kept when it is known to read it. */
function mayNameOutput(dialect: Dialect, name: string, option: string[]): boolean {
  if (readsPath.test(name) || (dialect !== 'llvm' && /^[DUIL]/.test(name))) return false;
  return option.some((word) => /[/\\]|%[tT]/.test(word));
}

// -mllvm -enable-gvn-sink   -Xclang -disable-O0-optnone   -Xlinker --gc-sections
const forwarder = /^(--?mllvm|-mmlir|-X[a-z][\w=-]*)$/;

function separateForwarder(word: string): string[] {
  const joined = /^(--?mllvm|-Xclang)=(.+)$/s.exec(word);
  return joined ? [joined[1]!, joined[2]!] : [word];
}

/** An option and its value are forwarded one by one, so a whole run of them is screened together. */
function takeForwarded(prefix: string, rest: string[]): string[] {
  const forwarded = rest.splice(-1);
  while (rest.length > 1 && rest.at(-1) === prefix) forwarded.push(rest.splice(-2)[0]!);
  return forwarded;
}

function screenForwarded(prefix: string, forwarded: string[], result: Screening): void {
  if (forwarded.length === 0) return;
  const prefixed = (words: string[]) => words.flatMap((word) => [prefix, word]);
  const dialect = prefix === '-Xclang' ? 'cc1' : prefix.endsWith('-mllvm') ? 'llvm' : undefined;
  if (!dialect) return screenForOtherTool(prefixed(forwarded), forwarded, result);
  // clang -cc1 has no -Xclang of its own, and following one would recurse as deep as the input likes.
  const plain = forwarded.filter((word) => !word.startsWith('-Xclang'));
  const inner = screen(dialect, plain, result.trusted);
  result.args.push(...prefixed(inner.args));
  result.dropped.push(...inner.dropped.map((option) => `${prefix} ${option}`));
}

/** The linker, assembler and preprocessor have many ways to write files, and none changes what the passes do. */
function screenForOtherTool(option: string[], forwarded: string[], result: Screening): void {
  if (!result.trusted) forwarded.forEach(refuseResponseFile);
  if (!result.trusted && forwarded.some((word) => /^-.*plugin|^--?load\b/.test(word))) refuse(option.join(' '));
  const onlyDefines = option[0]!.startsWith('-Wp,') && forwarded.every((word) => /^-[DU]./.test(word));
  if (result.trusted || onlyDefines) result.args.push(...option);
  else result.dropped.push(option.join(' '));
}

function refuseUnsafePasses(pipeline: string): void {
  // function(sroa,view-cfg)
  const pass = pipeline.split(/[,()]/).find((name) => /^(view-|dot-|insert-gcov-profiling)/.test(name.trim()));
  if (pass) refuse(pass, 'flag-names-unsafe-pass');
}

function refuseResponseFile(word: string): void {
  if (/^(--?mllvm=|-Xclang=)?@/.test(word)) refuse(word, 'flag-reads-options');
}

type Refusal = 'flag-runs-code' | 'flag-reads-options' | 'flag-names-unsafe-pass';

function refuse(flag: string, code: Refusal = 'flag-runs-code'): never {
  throw errorOf(code, { flag: flag.slice(0, 200) }).offering('edit-command');
}
