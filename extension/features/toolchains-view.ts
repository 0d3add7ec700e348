// The view that lists, chooses and removes toolchains.
import * as vscode from 'vscode';
import { messageOf } from '../../server/base/diagnostics/errors';
import type { ToolchainInfo } from '../../server/base/protocol/operations';
import type { ResultOf } from '../../server/operations';
import type { Services } from '../services';
import { command, editorMessageOf, Problem } from '../shell/errors';
import { plain } from '../shell/plain-text';
import { onSettingChange } from '../shell/settings';
import { confirm, setContext } from '../shell/window';

/** What a set-up that was cancelled or failed has left in the cache. */
type Unfinished = ResultOf<'unfinishedToolchains'>[number];
type Entry = ToolchainInfo | Unfinished;

const removal = "Its folder in Faultline's cache is deleted, with any edits to sources there. Your own checkout stays.";

export function activate(services: Services): void {
  const { server, log } = services;
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Entry>('faultline.toolchains', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItem,
      async getChildren(parent) {
        if (parent || !vscode.workspace.isTrusted) return [];
        try {
          const toolchains = await server.call('listToolchains', null);
          view.message = undefined;
          setContext('hasToolchain', toolchains.some(isPrepared));
          return [...toolchains, ...(await server.call('unfinishedToolchains', null))];
        } catch (error) {
          log.error(messageOf(error));
          view.message = `The toolchains cannot be listed: ${editorMessageOf(error)}`;
          return [];
        }
      },
    },
  });
  services.own(
    view,
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    // The server reads the cache's place when it starts.
    onSettingChange('cacheDirectory', () => server.stop().then(() => changed.fire())),
  );

  services.command('refreshToolchains', () => changed.fire());
  services.command('chooseToolchain', async (clicked?: ToolchainInfo) => {
    const toolchain =
      clicked ?? (await pick('Choose the Default Toolchain', await server.call('listToolchains', null)));
    if (!toolchain) return;
    await server.call('chooseToolchain', toolchain.id);
    changed.fire();
  });
  services.command('removeToolchain', async (clicked?: Entry) => {
    const removable = async () => [
      ...(await server.call('listToolchains', null)).filter(isRemovable),
      ...(await server.call('unfinishedToolchains', null)),
    ];
    const toolchain = clicked ?? (await pick('Remove a Toolchain', await removable()));
    if (!toolchain || !(await confirm(plain(`Remove ${toolchain.id}?`), 'Remove', removal))) return;
    await server.call('removeToolchain', toolchain.id);
    changed.fire();
  });
}

const isPrepared = (toolchain: ToolchainInfo) => toolchain.libraries.length > 0;

/** A damaged one no longer says what it instruments. */
const isRemovable = (toolchain: ToolchainInfo) => isPrepared(toolchain) || toolchain.problem !== undefined;

const isFinished = (entry: Entry): entry is ToolchainInfo => 'libraries' in entry;

function summary(entry: Entry): string {
  const { sizeBytes } = entry;
  const size =
    sizeBytes && (sizeBytes < 1e9 ? `${Math.ceil(sizeBytes / 1e6)} MB` : `${(sizeBytes / 1e9).toFixed(1)} GB`);
  const facts = isFinished(entry)
    ? [entry.default && 'default', entry.version, entry.commit?.slice(0, 8)]
    : ['unfinished'];
  return [...facts, size].filter(Boolean).join(' · ');
}

function contents(entry: Entry): string {
  if (!isFinished(entry)) return 'Its set-up did not finish. Set it up again to resume, or remove it.';
  if (entry.problem) return entry.problem;
  return isPrepared(entry) ? `Instrumented: ${entry.libraries.join(', ')}` : 'Not instrumented: gives no heat';
}

function treeItem(entry: Entry): vscode.TreeItem {
  const row = { label: entry.id, description: summary(entry), tooltip: contents(entry) };
  if (!isFinished(entry)) return { ...row, iconPath: new vscode.ThemeIcon('debug-pause'), contextValue: 'unfinished' };
  return {
    ...row,
    tooltip: [contents(entry), entry.sourceRoot].filter(Boolean).join('\n'),
    iconPath: new vscode.ThemeIcon(entry.default ? 'pass-filled' : 'circle-large-outline'),
    contextValue: `${entry.default ? 'default' : 'spare'} ${isRemovable(entry) ? 'prepared' : 'stock'}`,
  };
}

async function pick(title: string, entries: Entry[]) {
  const items = entries.map((toolchain) => ({
    label: plain(toolchain.id),
    description: plain(summary(toolchain)),
    detail: plain(contents(toolchain)),
    toolchain,
  }));
  if (items.length === 0) {
    throw new Problem('No toolchain has been set up.', { 'Set Up Toolchain': command('faultline.prepare') });
  }
  return (await vscode.window.showQuickPick(items, { title }))?.toolchain;
}
