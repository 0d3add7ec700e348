import { stripVTControlCharacters } from 'node:util';
import { FaultlineError, messageOf } from '../protocol/errors';
import type { CompilerName } from '../protocol/report';
import { parseShellLine, type SimpleCommand } from '../protocol/shell-words';
import { looksLikeInput } from './flags';
import { limits } from './limits';

/** A compiler command as the reporter wrote it. Its words are not screened yet. */
export interface FoundCommand {
  compiler: CompilerName;
  words: string[];
  /** Whether it was called as clang++ or g++. */
  cxxDriver: boolean;
  /** The files that it seems to read, without their folders. */
  inputs: string[];
  origin: string;
  /** The program whose output it reads, where that is not the source itself. */
  fedBy?: string;
  /** Why the line could not be read. */
  problem?: string;
}

// opt   opt-19   clang++.exe   aarch64-linux-gnu-gcc-12   clang-trunk   gcctk   %clang_cc1
const toolName =
  /^%?(?:(?:\w+-){2,4})?(opt|llc|clang|x?gcc|x?g(?=\+\+)|cc1plus|cc1)(\+\+|xx)?(_cc1)?(?:[-_.]?(?:\d[\d.]*|trunk|tk|main|git|dev|latest|assertions?))*(?:\.exe)?$/i;

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** Which compiler a program is, whatever its folder and version. */
export function recogniseTool(program: string): Pick<FoundCommand, 'compiler' | 'cxxDriver' | 'words'> | undefined {
  const name = baseName(program);
  const match = name.length <= 64 && !/\d{9}/.test(name) && toolName.exec(name);
  if (!match) return undefined;
  const tool = match[1]!.toLowerCase();
  const compiler = tool === 'opt' || tool === 'llc' || tool === 'clang' ? tool : 'gcc';
  return { compiler, cxxDriver: Boolean(match[2]) || tool === 'cc1plus', words: match[3] ? ['-cc1'] : [] };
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
    if (plain.length > limits.commandCharacters) {
      throw new FaultlineError('bad-input', `It is longer than ${limits.commandCharacters} characters.`);
    }
    return parseShellLine(plain).flatMap((pipe) => commandsInPipe(pipe, origin));
  } catch (error) {
    const words = plain.slice(0, 1000).trim().split(/\s+/);
    return commandsInPipe([{ words }], origin)
      .slice(0, 1)
      .map((command) => ({ ...command, problem: messageOf(error) }));
  }
}

function commandsInPipe(pipe: SimpleCommand[], origin: string): FoundCommand[] {
  const found: FoundCommand[] = [];
  const inputs: string[] = [];
  let fedBy: string | undefined;
  for (const stage of pipe.slice(0, limits.commands)) {
    const [program = '', ...words] = unwrap(stage.words);
    const named = words.filter(
      (word, index) => looksLikeInput(word) && !/^-(o|main-file-name)$/.test(words[index - 1]!),
    );
    if (inputs.length === 0)
      inputs.push(...[...named, stage.stdin ?? '-'].filter((name) => name !== '-').map(baseName));
    const tool = recogniseTool(program);
    const first = words[0];
    if (tool && (first ? first.startsWith('-') || looksLikeInput(first) : stage.stdin || pipe.length > 1)) {
      const asksAboutTool = words.length === 1 && /^(-v|--?version|--?help)$/.test(first!);
      if (!asksAboutTool) found.push({ ...tool, words: [...tool.words, ...words], inputs, origin, fedBy });
    }
    if (!transparent.test(baseName(program))) fedBy = tool?.compiler ?? baseName(program);
  }
  return found;
}
