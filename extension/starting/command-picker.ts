// The box in which the user confirms or edits the compiler command.
import * as vscode from 'vscode';
import type { Detection } from '../../server/base/protocol/operations';
import { plain } from '../shell/plain-text';
import { readCommand, suggestedCommands } from './command-text';

export interface CommandQuestion {
  name: string;
  detection: Detection;
  value: string;
  /** How failures are judged, where the user has said. */
  judging?: string;
  onType(text: string): void;
}

export interface CommandAnswer {
  text: string;
  next: 'isolate' | 'judging';
}

type Item = vscode.QuickPickItem & Partial<CommandAnswer>;

/** A box that holds the command, ready to edit, above the other ways to compile the reproducer. */
export function pickCommand(question: CommandQuestion): Promise<CommandAnswer | undefined> {
  const { name, detection, value, judging } = question;
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = plain(`Isolate ${name}`);
  picker.placeholder = 'The compiler and its flags, or a whole command';
  picker.ignoreFocusOut = true;
  picker.value = value;

  const commandItem = (text: string, icon: string): Item => {
    const { choice, explanation } = readCommand(text, detection);
    const label = `$(${choice ? icon : 'warning'}) ${plain(text)}`;
    return { label, detail: plain(explanation), text, next: choice && 'isolate', alwaysShow: true };
  };
  const refresh = () => {
    const typed = picker.value.trim();
    const suggestions = suggestedCommands(detection).filter((text) => text !== typed);
    const items: Item[] = [
      ...(typed ? [commandItem(typed, 'play')] : []),
      ...suggestions.map((text) => commandItem(text, 'terminal')),
      {
        label: '$(law) Say What Counts as a Failure…',
        detail: plain(judging ?? 'Optional: reference flags, expected output, a test script or a runner.'),
        text: typed,
        next: 'judging',
        alwaysShow: true,
      },
    ];
    picker.items = items;
    picker.activeItems = items.slice(0, 1);
  };

  return new Promise((resolve) => {
    picker.onDidChangeValue(refresh);
    picker.onDidChangeValue((text) => question.onType(text.trim()));
    picker.onDidAccept(() => {
      const { text, next } = picker.selectedItems[0] ?? {};
      if (text === undefined || !next) return;
      resolve({ text, next });
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    refresh();
    picker.show();
  });
}
