// Lets the user say what counts as a failure.
import * as vscode from 'vscode';
import { messageOf } from '../../server/base/diagnostics/errors';
import type { JudgingOptions } from '../../server/base/protocol/operations';
import { splitWords } from '../../server/base/text/shell-words';
import { plain } from '../shell/plain-text';
import { expandPath } from '../shell/settings';

type Key = Exclude<keyof JudgingOptions, 'anyway'>;

/** How to judge, as the user typed them. */
export type Judging = Partial<Record<Key, string>>;

const fields: { key: Key; label: string; help: string; isPath?: boolean }[] = [
  { key: 'reference', label: 'Reference flags', help: 'Flags that give a correct program, such as -O0.' },
  {
    key: 'expectStdoutFile',
    label: 'Expected output',
    help: 'A file with what the program should print.',
    isPath: true,
  },
  { key: 'testScript', label: 'Test script', help: 'A script that exits with 0 while the bug shows.', isPath: true },
  { key: 'runner', label: 'Runner', help: 'Goes before the program, such as qemu-aarch64.' },
  { key: 'programArgs', label: 'Program arguments', help: 'Given to the compiled program.' },
  { key: 'stdinFile', label: 'Standard input', help: 'A file that the compiled program reads.', isPath: true },
  { key: 'aliveArgs', label: 'Alive2 arguments', help: 'Given to alive-tv, such as --src-unroll=4.' },
];

export function describeJudging(judging: Judging): string | undefined {
  const set = fields.filter(({ key }) => judging[key]);
  return set.map(({ key, label }) => `${label}: ${judging[key]}`).join(' · ') || undefined;
}

/** Relative paths start at `folder`. */
export function judgingOptions(judging: Judging, folder?: string): JudgingOptions {
  const entries = fields.flatMap(({ key, isPath }) => {
    const text = judging[key];
    return text ? [[key, isPath ? expandPath(text, folder) : splitWords(text)] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** Lets the user change one option. */
export async function editJudging(judging: Judging): Promise<Judging> {
  const items = fields.map((field) => ({ ...field, description: plain(judging[field.key] ?? ''), detail: field.help }));
  const field = await vscode.window.showQuickPick(items, {
    title: 'What Counts as a Failure',
    placeHolder: 'Crashes, hangs and most wrong code need none of these',
    ignoreFocusOut: true,
  });
  if (!field) return judging;
  const text = await vscode.window.showInputBox({
    title: field.label,
    prompt: `${field.help}${field.isPath ? ' A relative path starts at the reproducer.' : ''} Leave it empty for none.`,
    value: judging[field.key],
    ignoreFocusOut: true,
    validateInput: (value) => (field.isPath ? undefined : splittingProblem(value)),
  });
  return text === undefined ? judging : { ...judging, [field.key]: text.trim() };
}

function splittingProblem(text: string): string | undefined {
  try {
    splitWords(text);
    return undefined;
  } catch (error) {
    return plain(messageOf(error));
  }
}
