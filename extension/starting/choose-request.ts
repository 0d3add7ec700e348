import { basename, dirname } from 'node:path';
import type { IsolateRequest, ReproducerSource } from '../../server/protocol/operations';
import type { Family } from '../../server/protocol/operations';
import type { Services } from '../services';
import { pickCommand } from './command-picker';
import { readCommand, suggestedCommands } from './command-text';
import { describeJudging, editJudging, judgingOptions, type Judging } from './judging';

export interface Input {
  source: ReproducerSource;
  /** The file under which the user's choices are remembered. */
  file?: string;
}

export type ChosenRequest = IsolateRequest & { source: ReproducerSource };

interface Choices {
  /** Absent while the detected command is good enough, so that a changed RUN line is noticed. */
  command?: string;
  judging?: Judging;
}

// Pasted text has no file, but "Edit Command" should still bring back what was typed for it.
const unsaved = new WeakMap<Input, Choices>();

export function nameOf(source: ReproducerSource): string {
  return 'path' in source ? basename(source.path) : source.name;
}

/** Shows the detected command for the user to accept or change. Undefined if they back out. */
export async function chooseRequest(
  { server, context }: Services,
  input: Input,
): Promise<{ request: ChosenRequest; family: Family } | undefined> {
  const { source, file } = input;
  const detection = await server.call('detect', source);
  const [detected = ''] = suggestedCommands(detection);
  const key = `choices.${file}`;
  const remembered = file ? context.workspaceState.get<Choices>(key) : unsaved.get(input);
  let { command = detected, judging = {} } = remembered ?? {};

  for (;;) {
    const question = { name: nameOf(source), detection, value: command, judging: describeJudging(judging) };
    const answer = await pickCommand(question);
    if (!answer) return undefined;
    command = answer.text;
    if (answer.next === 'isolate') break;
    judging = await editJudging(judging);
  }

  const choices: Choices = { command: command === detected ? undefined : command, judging };
  if (file) await context.workspaceState.update(key, choices);
  else unsaved.set(input, choices);

  const { choice } = readCommand(command, detection);
  const compiler = choice?.compiler ?? detection.commands[0]?.compiler;
  const { family } = detection.compilers.find(({ name }) => name === compiler) ?? detection.compilers[0]!;
  return { request: { source, ...choice, ...judgingOptions(judging, file && dirname(file)) }, family };
}
