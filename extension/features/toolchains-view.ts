import * as vscode from 'vscode';
import { messageOf } from '../../server/protocol/errors';
import type { ToolchainInfo } from '../../server/protocol/operations';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';
import { plain } from '../shell/plain-text';
import { onSettingChange } from '../shell/settings';
import { setContext } from '../shell/window';

export function activate(services: Services): void {
  const { server, log } = services;
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<ToolchainInfo>('faultline.toolchains', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItem,
      async getChildren(parent) {
        if (parent || !vscode.workspace.isTrusted) return [];
        try {
          const toolchains = await server.call('listToolchains', null);
          view.message = undefined;
          setContext('hasToolchain', toolchains.some(isPrepared));
          return toolchains;
        } catch (error) {
          log.error(messageOf(error));
          view.message = `The toolchains cannot be listed: ${messageOf(error)}`;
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
    const toolchain = clicked ?? (await pick(services, 'Choose the Default Toolchain', () => true));
    if (!toolchain) return;
    await server.call('chooseToolchain', toolchain.id);
    changed.fire();
  });
  services.command('removeToolchain', async (clicked?: ToolchainInfo) => {
    const toolchain = clicked ?? (await pick(services, 'Remove a Toolchain', isPrepared));
    if (!toolchain || !(await confirmRemoval(toolchain))) return;
    await server.call('removeToolchain', toolchain.id);
    changed.fire();
  });
}

function isPrepared(toolchain: ToolchainInfo): boolean {
  return toolchain.libraries.length > 0;
}

function summary({ version, commit, sizeBytes, default: isDefault }: ToolchainInfo): string {
  const size =
    sizeBytes && (sizeBytes < 1e9 ? `${Math.ceil(sizeBytes / 1e6)} MB` : `${(sizeBytes / 1e9).toFixed(1)} GB`);
  return [isDefault && 'default', version, commit?.slice(0, 8), size].filter(Boolean).join(' · ');
}

function contents(toolchain: ToolchainInfo): string {
  if (toolchain.problem) return toolchain.problem;
  return isPrepared(toolchain) ? `Instrumented: ${toolchain.libraries.join(', ')}` : 'Not instrumented: gives no heat';
}

function treeItem(toolchain: ToolchainInfo): vscode.TreeItem {
  return {
    label: toolchain.id,
    description: summary(toolchain),
    tooltip: [contents(toolchain), toolchain.sourceRoot].filter(Boolean).join('\n'),
    iconPath: new vscode.ThemeIcon(toolchain.default ? 'pass-filled' : 'circle-large-outline'),
    contextValue: `${toolchain.default ? 'default' : 'spare'} ${isPrepared(toolchain) ? 'prepared' : 'stock'}`,
  };
}

async function pick({ server }: Services, title: string, fits: (toolchain: ToolchainInfo) => boolean) {
  const items = (await server.call('listToolchains', null)).filter(fits).map((toolchain) => ({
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

async function confirmRemoval({ id }: ToolchainInfo): Promise<boolean> {
  const detail =
    "Its folder in Faultline's cache is deleted, with any edits to sources there. Your own checkout stays.";
  return (
    (await vscode.window.showWarningMessage(plain(`Remove ${id}?`), { modal: true, detail }, 'Remove')) !== undefined
  );
}
