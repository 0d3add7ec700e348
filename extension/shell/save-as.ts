// Saves a text to a file that the user chooses.
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../server/base/diagnostics/errors';
import { Problem, showError } from './errors';
import { workspaceFolders } from './settings';

/** Asks where to put the text, and writes it there. */
export async function saveAs(log: vscode.LogOutputChannel, name: string, text: string): Promise<void> {
  // The name may come from a report, and must not steer the dialog to another folder.
  const suggestion = join(workspaceFolders()[0] ?? homedir(), name.replace(/^\.+|[^\w.+-]/g, '_'));
  const uri = await vscode.window.showSaveDialog({ title: 'Save As', defaultUri: vscode.Uri.file(suggestion) });
  if (!uri) return;
  try {
    await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
    vscode.window.setStatusBarMessage('$(check) Saved', 5000);
  } catch (error) {
    const elsewhere = { 'Save Elsewhere': () => saveAs(log, name, text) };
    showError(new Problem(`Cannot write ${uri.fsPath}: ${messageOf(error)}`, elsewhere), log);
  }
}
