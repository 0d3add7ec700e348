// Takes a reproducer from a file, the selection or the clipboard.
import { basename, dirname, extname } from 'node:path';
import * as vscode from 'vscode';
import type { ReproducerSource } from '../../server/base/protocol/operations';
import { command, Problem } from '../shell/errors';
import { askFile } from '../shell/window';
import type { Input } from './choose-request';

/** The file that was right-clicked, or else the one in the active tab, or else one that the user picks. */
export async function fileInput(clicked: unknown): Promise<Input | undefined> {
  const dialog = { title: 'Choose a Reproducer', openLabel: 'Isolate' };
  const uri = clicked instanceof vscode.Uri ? clicked : (activeFile() ?? (await askFile(dialog)));
  if (!uri) return undefined;
  const read = async (): Promise<ReproducerSource> => {
    const opened = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
    if (uri.scheme === 'file' && !opened?.isDirty) return { path: uri.fsPath };
    // Unsaved text is isolated as it stands, since saving it is the user's decision.
    const text = (opened ?? (await vscode.workspace.openTextDocument(uri))).getText();
    return { text, name: basename(uri.path), directory: folderOf(uri) };
  };
  return { read, file: uri.scheme === 'file' ? uri.fsPath : undefined };
}

const folderOf = (uri: vscode.Uri) => (uri.scheme === 'file' ? dirname(uri.fsPath) : undefined);

export function selectionInput(): Input {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.document.getText(editor.selection);
  if (!editor || !text?.trim()) {
    throw new Problem('Nothing is selected. Select a reproducer or a whole bug report, with its command.', {
      'Use the Whole File': command('faultline.isolate'),
    });
  }
  const { document, selection } = editor;
  const { uri } = document;
  const whole = document.getText();
  const [before, after] = [
    whole.slice(0, document.offsetAt(selection.start)),
    whole.slice(document.offsetAt(selection.end)),
  ];
  // The user may mend the selected text between two tries, or select it afresh.
  const textNow = () => {
    const now = document.getText();
    if (now.startsWith(before) && now.endsWith(after)) return now.slice(before.length, now.length - after.length);
    return now.includes(text) ? text : document.getText(editor.selection) || text;
  };
  return { read: () => ({ text: textNow(), name: `selection${extname(uri.path)}`, directory: folderOf(uri) }) };
}

export async function clipboardInput(): Promise<Input> {
  const text = await vscode.env.clipboard.readText();
  if (text.trim()) return { read: () => ({ text, name: 'clipboard' }) };
  throw new Problem('The clipboard holds no text. Copy a reproducer or a whole bug report first.', {
    'Try Again': command('faultline.isolateClipboard'),
  });
}

// Bitcode has a tab but no text editor.
function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}
