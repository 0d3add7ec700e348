// Opens source lines and generated texts next to the timeline.
import * as vscode from 'vscode';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';
import { nearest } from './line-map';
import type { Place } from './places';

export const timelineViewType = 'faultline.timeline';

/** An editor group for source that leaves the timeline in sight. */
export async function sourceColumn(): Promise<vscode.ViewColumn> {
  const { activeTabGroup, all } = vscode.window.tabGroups;
  const showsTimeline = ({ activeTab }: vscode.TabGroup) =>
    activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(timelineViewType);
  const free = [activeTabGroup, ...all].find((group) => !showsTimeline(group));
  if (free) return free.viewColumn;
  await vscode.commands.executeCommand('workbench.action.newGroupLeft');
  return vscode.ViewColumn.One;
}

/** Opens a read-only text. The end of `name` decides its language. */
export async function showText({ documents }: Services, name: string, text: string, preview = false): Promise<void> {
  await vscode.window.showTextDocument(documents.create(name, text), { viewColumn: await sourceColumn(), preview });
}

async function openSource({ active }: Services, path: string): Promise<vscode.TextDocument> {
  const { toolchain } = active.require().report;
  const choose = { 'Choose Checkout': command('faultline.chooseSourceRoot') };
  if (!active.root) {
    throw new Problem(`No checkout here holds the sources of this report (${toolchain.id}). Choose one.`, choose);
  }
  const file = await active.root.locate(path);
  if (!file) throw new Problem(`${path} is not a file inside the checkout at ${active.root.directory}.`, choose);
  return vscode.workspace.openTextDocument(file);
}

/** The start of the code on a line of the report, wherever edits have moved it. */
export async function locationOf(services: Services, place: Place): Promise<vscode.Location> {
  const document = await openSource(services, place.path);
  const now = nearest((await services.sources.of(document))?.now, place.line);
  const line = document.lineAt(Math.min(Math.max(now, 1), document.lineCount) - 1);
  return new vscode.Location(document.uri, new vscode.Position(line.lineNumber, line.firstNonWhitespaceCharacterIndex));
}

export async function reveal(services: Services, place: Place, preserveFocus = false): Promise<vscode.TextEditor> {
  const { uri, range: selection } = await locationOf(services, place);
  const options = { viewColumn: await sourceColumn(), preserveFocus, preview: true, selection };
  const editor = await vscode.window.showTextDocument(uri, options);
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  return editor;
}
