import * as vscode from 'vscode';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';

/** A line as the report numbers it. */
export interface Place {
  path: string;
  line: number;
}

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

export async function openSource({ active }: Services, path: string): Promise<vscode.TextDocument> {
  const { toolchain } = active.require().report;
  const choose = { 'Choose Checkout': command('faultline.chooseSourceRoot') };
  if (!active.root) {
    throw new Problem(`No checkout here holds the sources of this report (${toolchain.id}). Choose one.`, choose);
  }
  const file = await active.root.locate(path);
  if (!file) throw new Problem(`${path} is not a file inside the checkout at ${active.root.directory}.`, choose);
  return vscode.workspace.openTextDocument(file);
}

export async function reveal(services: Services, place: Place, preserveFocus = false): Promise<vscode.TextEditor> {
  const document = await openSource(services, place.path);
  const followed = (await services.sources.of(document))?.rangeOf({ line: place.line })?.start;
  const line = document.lineAt(followed?.line ?? Math.min(Math.max(place.line, 1), document.lineCount) - 1);
  const cursor = new vscode.Position(line.lineNumber, line.firstNonWhitespaceCharacterIndex);
  const selection = new vscode.Range(cursor, cursor);
  const options = { viewColumn: await sourceColumn(), preserveFocus, preview: true, selection };
  const editor = await vscode.window.showTextDocument(document, options);
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  return editor;
}
