// The view of earlier runs, and its commands.
import * as vscode from 'vscode';
import { printableData } from '../../server/base/text/printable';
import type { HistoryEntry } from '../results/history';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';
import { plain } from '../shell/plain-text';
import { confirm, setContext } from '../shell/window';

export function activate(services: Services): void {
  const { active, history } = services;
  const changed = new vscode.EventEmitter<void>();
  const refresh = async () => {
    setContext('hasHistory', (await history.list()).length > 0);
    changed.fire();
  };
  let marked: string | undefined;

  services.own(
    changed,
    vscode.window.registerTreeDataProvider<HistoryEntry>('faultline.history', {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) => (parent ? [] : history.list().then(printableData)),
      getTreeItem: (entry) => ({
        id: entry.id,
        label: entry.name,
        description: describe(entry),
        tooltip: `${entry.command}\n${entry.failure}`,
        iconPath: new vscode.ThemeIcon(entry.id === active.current?.id ? 'flame' : 'history'),
        command: { title: 'Open', command: 'faultline.openRun', arguments: [entry.id] },
      }),
    }),
    active.onDidChange(() => {
      if (marked !== active.current?.id) changed.fire();
      marked = active.current?.id;
    }),
    // Other windows share the history.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
  );
  void refresh();

  services.command('refreshHistory', refresh);
  services.command('removeRun', async ({ id }: HistoryEntry) => {
    await history.remove(id);
    await refresh();
  });
  services.command('clearHistory', async () => {
    if (!(await confirm('Remove all runs from the history?', 'Remove'))) return;
    await history.prune(0);
    await refresh();
  });
  services.command('pickRun', async () => {
    const items = (await history.list()).map((entry) => ({
      label: plain(entry.name),
      description: plain(describe(entry)),
      detail: plain(entry.command),
      id: entry.id,
    }));
    if (items.length === 0)
      throw new Problem('The history is empty.', { 'Open Report': command('faultline.openReport') });
    const picked = await vscode.window.showQuickPick(items, { title: 'Earlier Runs', matchOnDescription: true });
    if (picked) await vscode.commands.executeCommand('faultline.openRun', picked.id);
  });
}

function describe({ verdict, createdAt }: HistoryEntry): string {
  const date = new Date(createdAt);
  if (Number.isNaN(date.getTime())) return verdict;
  return `${verdict} · ${date.toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' })}`;
}
