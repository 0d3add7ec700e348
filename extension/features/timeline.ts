// Hosts the panel with the pass timeline, and carries its messages.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { fromPanel, type FromPanel, type ToPanel } from '../../server/base/protocol/panel';
import { printable, printableData } from '../../server/base/text/printable';
import { panelReport } from '../results/panel-report';
import { timelineViewType } from '../results/reveal';
import type { Services } from '../services';
import { setting } from '../shell/settings';
import { isolating } from '../shell/tasks';
import { newestOnly } from '../shell/window';

export function activate(services: Services): void {
  const { active, sources, tasks, context } = services;
  const assets = vscode.Uri.joinPath(context.extensionUri, 'dist');
  let panel: vscode.WebviewPanel | undefined;

  const post = (message: ToPanel) => void panel?.webview.postMessage(printableData(message));
  const ownTask = () => active.current && tasks.find(isolating, active.current.id);
  const postProgress = () => {
    const progress = ownTask()?.progress;
    if (progress) post({ type: 'progress', progress });
  };
  const postReport = newestOnly(async () => {
    if (!panel) return;
    const result = active.current;
    panel.title = result ? `Passes: ${printable(result.report.reproducer.name)}` : 'Passes';
    const heat = { heatStep: active.step, heatOff: !setting('heat.enabled') };
    post({ type: 'report', report: result && (await panelReport(result, heat, (path) => sources.at(path))) });
  });

  const receive = (message: FromPanel) => {
    const run = vscode.commands.executeCommand;
    switch (message.type) {
      case 'ready':
        return postReport().then(postProgress);
      case 'open':
        return run('faultline.reveal', { path: message.path, line: message.line });
      case 'debug':
        return run('faultline.debugHere', { item: { path: message.path, line: message.line, hit: message.hit } });
      case 'change':
        return run('faultline.showChange', message.index);
      case 'transform':
        return run('faultline.showTransform', message.index);
      case 'diff':
        return run('faultline.showStepDiff', message.step);
      case 'limitHeat':
        return active.limitTo(message.step);
      case 'action':
        return message.action === 'cancel' ? ownTask()?.cancel() : run(`faultline.${message.action}`);
    }
  };

  const adopt = (adopted: vscode.WebviewPanel) => {
    // A tab from before a reload wakes only when it is shown, perhaps after a new one was made.
    panel?.dispose();
    panel = adopted;
    adopted.iconPath = vscode.Uri.joinPath(context.extensionUri, 'extension/media/icon.png');
    adopted.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    adopted.webview.onDidReceiveMessage((message) => {
      const parsed = fromPanel.safeParse(message);
      if (parsed.success) void receive(parsed.data);
    });
    adopted.onDidDispose(() => {
      if (panel === adopted) panel = undefined;
    });
    adopted.webview.html = page(adopted.webview, assets);
  };

  services.command('showTimeline', (options?: { preserveFocus?: unknown }) => {
    active.require();
    const preserveFocus = options?.preserveFocus === true;
    if (panel) return panel.reveal(undefined, preserveFocus);
    const viewColumn = vscode.ViewColumn.Two;
    adopt(vscode.window.createWebviewPanel(timelineViewType, 'Passes', { viewColumn, preserveFocus }));
  });
  services.own(
    sources.onDidChange(() => (active.current ? postReport() : panel?.dispose())),
    tasks.onDidChange(postProgress),
    vscode.window.registerWebviewPanelSerializer(timelineViewType, {
      deserializeWebviewPanel: async (restored) => adopt(restored),
    }),
  );
}

/** Holds nothing from a report: that arrives as a message and is only ever set as text. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID().replaceAll('-', '');
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" nonce="${nonce}" href="${asset('panel.css')}">
    <title>Pass timeline</title>
  </head>
  <body><script nonce="${nonce}" src="${asset('panel.js')}"></script></body>
</html>`;
}
