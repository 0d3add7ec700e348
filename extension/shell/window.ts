// Helpers for the editor's window: dialogs, context keys and paced updates.
import pDebounce from 'p-debounce';
import * as vscode from 'vscode';

export async function askFile(options: vscode.OpenDialogOptions): Promise<vscode.Uri | undefined> {
  return (await vscode.window.showOpenDialog(options))?.[0];
}

export async function askFolder(title: string, defaultUri?: vscode.Uri): Promise<string | undefined> {
  return (await askFile({ title, defaultUri, canSelectFolders: true, canSelectFiles: false }))?.fsPath;
}

export async function confirm(question: string, button: string, detail?: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) !== undefined;
}

/** Sets `faultline.<key>` for the `when` clauses of menus, views and keys. */
export function setContext(key: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `faultline.${key}`, value);
}

/**
 * Resolves once the window has dealt with all that we sent it. A window that is remote, or short of the processor
 * that the compilers take, would otherwise fall minutes behind a stream of updates.
 */
export async function windowCaughtUp(): Promise<void> {
  await vscode.commands.executeCommand('setContext', 'faultline.active', true).then(undefined, () => undefined);
}

/** Shows values one at a time, and skips those that a newer one overtakes while an earlier one is being shown. */
export const newestOnly = <Args extends unknown[]>(show: (...args: Args) => Promise<void>) =>
  pDebounce.promise(show, { after: true });
