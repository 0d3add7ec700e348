// Asks how to compile and judge a reproducer, and remembers the answers.
import { basename, dirname } from 'node:path';
import type { Family, IsolateRequest, ReproducerSource } from '../../server/base/protocol/operations';
import { sha256 } from '../results/source-root';
import type { Services } from '../services';
import { workspaceFolders } from '../shell/settings';
import { pickCommand, type CommandAnswer } from './command-picker';
import { readCommand, suggestedCommands } from './command-text';
import { describeJudging, editJudging, judgingOptions, type Judging } from './judging';

export interface Input {
  /** Gives the text as it is now, since the user may mend it between two tries. */
  read(): ReproducerSource | Promise<ReproducerSource>;
  /** The file under which the user's choices are remembered. */
  file?: string;
}

interface Choices {
  /** Absent while the detected command is good enough, so that a changed RUN line is noticed. */
  command?: string;
  judging?: Judging;
}

// Pasted text has no file, but what was typed for it should still come back while the window lasts.
const unsaved = new Map<string | Input, Choices>();

export function nameOf(source: ReproducerSource): string {
  return 'path' in source ? basename(source.path) : source.name;
}

/** Shows the detected command for the user to accept or change. Undefined if they back out. */
export async function chooseRequest(
  { server, context }: Services,
  input: Input,
  first?: 'judging',
): Promise<{ request: Omit<IsolateRequest, 'source'>; family: Family } | undefined> {
  const { file } = input;
  const source = await input.read();
  const detection = await server.call('detect', source);
  const [detected = ''] = suggestedCommands(detection);
  const key = `choices.${file ?? sha256(JSON.stringify(source))}`;
  const remembered = file ? context.workspaceState.get<Choices>(key) : (unsaved.get(input) ?? unsaved.get(key));
  let { command = detected, judging = {} } = remembered ?? {};

  let next: CommandAnswer['next'] | undefined = first;
  do {
    if (next) judging = await editJudging(judging);
    const question = { name: nameOf(source), detection, value: command, judging: describeJudging(judging) };
    const answer = await pickCommand({ ...question, onType: (text) => (command = text || detected) });
    command = answer?.text ?? command;
    next = answer?.next;
  } while (next === 'judging');

  // They are kept after Escape too, as the user may only have left to look something up.
  const choices: Choices = { command: command === detected ? undefined : command, judging };
  if (file) await context.workspaceState.update(key, choices);
  else unsaved.set(key, choices).set(input, choices);
  if (!next) return undefined;

  const { choice } = readCommand(command, detection);
  const compiler = choice?.compiler ?? detection.commands[0]?.compiler;
  const { family } = detection.compilers.find(({ name }) => name === compiler) ?? detection.compilers[0]!;
  // The server's own folder means nothing to the user.
  const flagsFolder = 'path' in source ? dirname(source.path) : (source.directory ?? workspaceFolders()[0]);
  return { request: { ...choice, ...judgingOptions(judging, file && dirname(file)), flagsFolder }, family };
}
