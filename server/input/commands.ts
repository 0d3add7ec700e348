// Finds the compiler commands in one line of shell.
import { stripVTControlCharacters } from 'node:util';
import type { Diagnostic } from '../base/diagnostics';
import { errorOf, FaultlineError } from '../base/diagnostics/errors';
import { baseName, recogniseTool, type Tool } from '../base/protocol/tool-names';
import { parseShellLine, type SimpleCommand } from '../base/text/shell-words';
import { looksLikeInput } from './flags';
import { limits } from './limits';

/** A compiler command as the reporter wrote it. Its words are not screened yet. */
export interface FoundCommand extends Tool {
  /** The files that it seems to read, without their folders. In a pipe, those that the first program reads. */
  inputs: string[];
  /** The file that it is told to write, without its folder. */
  output?: string;
  origin: string;
  /** The compiler whose output it reads. */
  after?: FoundCommand;
  /** Another program whose output it reads. */
  fedBy?: string;
  /** Whether it stands for flags that a sentence gives without a program. */
  fromProse?: boolean;
  /** Why the line could not be read. */
  problem?: Diagnostic;
}

// not --crash   timeout -s 9 10   env A=b   gdb --args
const wrapper = /^(not|env|time|timeout|nice|exec|sudo|ccache|gdb|lldb|valgrind|\w+=.*)$/;
const wrapperArgument = /^(-.*|\d+[sm]?|KILL)$/;
/** These pass the source on with its meaning intact. */
const transparent = /^(cat|llvm-as|llvm-dis)(-\d+)?$/;

function unwrap(words: string[]): string[] {
  if (!wrapper.test(words[0] ?? '')) return words;
  const start = words.findIndex((word) => !wrapper.test(word) && !wrapperArgument.test(word));
  return start < 0 ? [] : words.slice(start);
}

/** The compiler commands in one line. Prose that merely starts with a compiler's name gives none. */
export function commandsInLine(line: string, origin: string): FoundCommand[] {
  if (!/opt|llc|clang|cc|g\+\+/i.test(line)) return [];
  // Word processors and web pages bend quotes and dashes. The numbers are those of Windows-1252.
  const plain = stripVTControlCharacters(line)
    .replace(/[‘’\x91\x92]/g, "'")
    .replace(/[“”\x93\x94]/g, '"')
    .replace(/(?<=\s)[–—−\x96\x97](?=\w)/g, '-');
  try {
    if (plain.length > limits.commandCharacters) throw errorOf('command-too-long', { limit: limits.commandCharacters });
    return parseShellLine(plain).flatMap((pipe) => commandsInPipe(pipe, origin));
  } catch (error) {
    if (!(error instanceof FaultlineError)) throw error;
    const words = plain.slice(0, 1000).trim().split(/\s+/);
    return commandsInPipe([{ words }], origin)
      .slice(0, 1)
      .map((command) => ({ ...command, problem: error.diagnostic }));
  }
}

function commandsInPipe(pipe: SimpleCommand[], origin: string): FoundCommand[] {
  const found: FoundCommand[] = [];
  const inputs: string[] = [];
  let feeder: Pick<FoundCommand, 'after' | 'fedBy'> = {};
  for (const stage of pipe.slice(0, limits.commands)) {
    const [program = '', ...words] = unwrap(stage.words);
    const named = words.filter(
      (word, index) => looksLikeInput(word) && !/^-(o|main-file-name|include)$/.test(words[index - 1]!),
    );
    if (inputs.length === 0)
      inputs.push(...[...named, stage.stdin ?? '-'].filter((name) => name !== '-').map(baseName));
    const tool = recogniseTool(program);
    const first = words[0];
    const output = outputOf(stage, words);
    const compiles = tool && (first ? first.startsWith('-') || looksLikeInput(first) : stage.stdin || pipe.length > 1);
    if (compiles && !(words.length === 1 && /^(-v|--?version|--?help)$/.test(first!))) {
      found.push({ ...tool, words: [...tool.words, ...words], inputs, output, origin, ...feeder });
      feeder = { after: found.at(-1), fedBy: feeder.fedBy };
    } else if (!transparent.test(baseName(program))) {
      feeder = { fedBy: baseName(program) };
    } else if (feeder.after) {
      feeder.after.output = output;
    }
  }
  return found;
}

function outputOf({ stdout }: SimpleCommand, words: string[]): string | undefined {
  const at = words.findLastIndex((word) => /^--?o(=|$)/.test(word));
  const named = at < 0 ? undefined : words[at]!.split('=')[1] || words[at + 1];
  const output = named && named !== '-' ? named : stdout;
  return output && baseName(output);
}
