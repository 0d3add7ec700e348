// Parses and suggests the text of the command box.
import { messageOf } from '../../server/base/diagnostics/errors';
import type { Detection, IsolateRequest } from '../../server/base/protocol/operations';
import { recogniseTool } from '../../server/base/protocol/tool-names';
import { commandLine } from '../../server/base/text/report-text';
import { splitWords } from '../../server/base/text/shell-words';

export interface Reading {
  /** What the text adds to the request. Absent when the text cannot be used. */
  choice?: Pick<IsolateRequest, 'compiler' | 'args'>;
  /** One sentence on what will happen, or on what is wrong. */
  explanation: string;
}

// $   ;   RUN:   not --crash   0. Program arguments:
const lead = /^([$%>;#]|\/\/|;?RUN:|not|--crash|\d\.|Program|arguments:)$/;
// && ./a.out   > out.ll   2>&1
const tail = /^(&&|;|\d?>.*)$/;

/** Reads the text in the command box: a compiler and its flags, or a whole command as it was pasted. */
export function readCommand(text: string, { commands, compilers, problem }: Detection): Reading {
  let words: string[];
  try {
    words = splitWords(text);
  } catch (error) {
    return { explanation: messageOf(error) };
  }
  const start = words.findIndex((word) => !lead.test(word));
  const [program = '', ...rest] = words.slice(Math.max(0, start));
  const end = rest.findIndex((word) => tail.test(word));
  const flags = end < 0 ? rest : rest.slice(0, end);
  const tool = recogniseTool(program.replace(/^\$/, ''));
  const compiler = compilers.find(({ name }) => name === tool?.compiler)?.name;
  if (!tool || !compiler)
    return { explanation: `Start with ${compilers.map(({ name }) => name).join(' or ')}, then the flags.` };
  // The server takes a leading program too, and reads C as C++ under this one.
  const args = [...(tool.cxxDriver ? [compiler === 'gcc' ? 'g++' : 'clang++'] : tool.words), ...flags];

  const index = commands.findIndex((command) => commandText(command) === commandText({ compiler, args }));
  const detected = commands[index];
  if (index === 0 && detected?.args) {
    const others = commands.length > 1 ? ' If it does not fail, the other commands found are tried.' : '';
    // Left to the server, detected flags stay a stranger's words, and are checked as such.
    return { choice: {}, explanation: `From ${detected.origin}.${others}` };
  }
  if (args.length === 0) {
    if (problem) return { explanation: `Type the flags to use. ${problem}` };
    const hasFlags = commands.some((command) => command.compiler === compiler && command.args);
    const explanation = hasFlags
      ? "Uses the reproducer's own flags."
      : 'Tries the passes and flags that the text names, if any, and then the -O levels.';
    return { choice: index === 0 ? {} : { compiler }, explanation };
  }
  return { choice: { compiler, args }, explanation: detected ? `From ${detected.origin}.` : 'Your own flags.' };
}

/** The detected commands, and then each compiler that they do not name. */
export function suggestedCommands({ commands, compilers }: Detection): string[] {
  const others = compilers.filter(({ name }) => !commands.some((command) => command.compiler === name));
  return [...new Set([...commands.map(commandText), ...others.map(({ name }) => name)])];
}

function commandText(command: Omit<Detection['commands'][number], 'origin'>): string {
  return commandLine(command).replaceAll(" '|' ", ' | ');
}
