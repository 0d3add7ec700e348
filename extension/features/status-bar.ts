// The status bar's items, and its menu of actions.
import * as vscode from 'vscode';
import { shorten } from '../../server/base/text/phrases';
import { driftNotes } from '../results/open-sources';
import { verdict } from '../results/wording';
import type { Services } from '../services';
import { plain } from '../shell/plain-text';
import { setting } from '../shell/settings';
import { setContext } from '../shell/window';

type Action = vscode.QuickPickItem & { command: string };

const action = (icon: string, title: string, name: string): Action => ({
  label: `$(${icon}) ${title}`,
  command: `faultline.${name}`,
});

export function activate(services: Services): void {
  const { active, sources, tasks, log } = services;
  const status = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left, 1);
  status.name = 'Faultline';
  status.command = 'faultline.showActions';
  const drift = vscode.window.createStatusBarItem('drift', vscode.StatusBarAlignment.Left, 0);
  drift.name = 'Faultline: Changed Source';

  const heat = vscode.window.createStatusBarItem('heat', vscode.StatusBarAlignment.Left, 0.5);
  heat.name = 'Faultline: Hidden Heat';

  const showHeat = () => {
    const step = active.current?.report.steps.find(({ id }) => id === active.step);
    const off = !setting('heat.enabled');
    if (!active.current || !(off || step)) return heat.hide();
    heat.text = off ? '$(eye-closed) Heat off' : `$(filter-filled) Heat of ${plain(shorten(step!.name, 40))} only`;
    heat.tooltip = off ? 'Show the heat' : 'Change the filter';
    heat.command = off ? 'faultline.toggleHeat' : 'faultline.filterByStep';
    heat.show();
  };

  const showStatus = () => {
    const task = [...tasks.running].at(-1);
    const report = active.current?.report;
    if (task) status.text = `$(sync~spin) Faultline: ${plain(shorten(task.progress?.stage ?? task.title, 50))}`;
    else if (report) status.text = `$(flame) ${plain(shorten(verdict(report), 50))}`;
    status.tooltip = task?.title ?? (report && `Faultline: ${report.reproducer.name}\n${report.failure.summary}`);
    if (task || report) status.show();
    else status.hide();
  };

  const showDrift = async () => {
    const editor = vscode.window.activeTextEditor;
    const { version } = sources;
    const source = editor && (await sources.of(editor.document));
    if (editor !== vscode.window.activeTextEditor || version !== sources.version) return;
    setContext('inRankedFile', source !== undefined);
    if (!source || source.drift === 'none') return drift.hide();
    const edited = source.drift === 'edited';
    drift.text = edited ? '$(edit) Edited since measured' : '$(warning) Source differs from the report';
    drift.tooltip = driftNotes[source.drift];
    drift.backgroundColor = edited ? undefined : new vscode.ThemeColor('statusBarItem.warningBackground');
    drift.command = edited ? 'faultline.checkFix' : 'faultline.chooseSourceRoot';
    drift.show();
  };

  services.own(
    status,
    drift,
    heat,
    active.onDidChange(showHeat),
    tasks.onDidChange(showStatus),
    active.onDidChange(showStatus),
    sources.onDidChange(showDrift),
    vscode.window.onDidChangeActiveTextEditor(showDrift),
  );

  services.command('showLog', () => log.show());
  services.command('openManual', () => {
    const readme = vscode.Uri.joinPath(services.context.extensionUri, 'docs/README.md');
    return vscode.commands.executeCommand('markdown.showPreview', readme);
  });
  services.command('cancel', async () => {
    const items = Array.from(tasks.running, (task) => ({ label: plain(task.title), task }));
    (items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Cancel' }) : items[0])?.task.cancel();
  });
  services.command('showActions', async () => {
    const picked = await vscode.window.showQuickPick(actions(services), { title: 'Faultline' });
    if (picked) await vscode.commands.executeCommand(picked.command);
  });
}

function actions({ active, tasks }: Services): Action[] {
  const forHeat = [
    action('list-ordered', 'Go to Suspect…', 'pickSuspect'),
    action('flame', setting('heat.enabled') ? 'Hide Heat' : 'Show Heat', 'toggleHeat'),
    action('settings', 'Set Amount of Heat…', 'setHeatAmount'),
    action('filter', 'Filter Heat by Step…', 'filterByStep'),
  ];
  const forReport = [
    action('graph', 'Show Pass Timeline', 'showTimeline'),
    ...(active.ranking.spans.length > 0 ? forHeat : []),
    action('beaker', 'Check My Fix…', 'checkFix'),
    action('fold', 'Reduce Reproducer', 'reduce'),
    action('export', 'Export Report…', 'export'),
    action('close', 'Close Report', 'closeReport'),
  ];
  return [
    ...(tasks.running.size > 0 ? [action('stop-circle', 'Cancel', 'cancel')] : []),
    ...(active.current ? forReport : []),
    action('output', 'Show Log', 'showLog'),
  ];
}
