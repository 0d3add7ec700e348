// The commands that save and export a report.
import { parse } from 'node:path';
import * as vscode from 'vscode';
import type { ExportChoice } from '../../server/base/protocol/operations';
import { showText } from '../results/reveal';
import type { Services } from '../services';
import { offer } from '../shell/errors';
import { saveAs } from '../shell/save-as';

type Item = vscode.QuickPickItem & Partial<ExportChoice>;

const wholeReport: Item = { label: 'Faultline Report', detail: 'JSON that opens again with its heat and timeline.' };

export function activate(services: Services): void {
  const { active, server, log } = services;
  const stem = () => parse(active.require().report.reproducer.name).name;

  const saveReport = () => saveAs(log, `${stem()}.faultline.json`, JSON.stringify(active.require().report, null, 1));
  services.command('saveReport', saveReport);

  services.command('export', async () => {
    const { report } = active.require();
    const items: Item[] = [...(await server.call('exportChoices', null)), wholeReport];
    const picked = await vscode.window.showQuickPick(items, { title: 'Export the Report' });
    if (!picked) return;
    if (!picked.format) return saveReport();

    const text = await server.call('exportReport', { report, format: picked.format });
    const name = `${stem()}${picked.extension}`;
    await showText(services, name, text);
    offer('info', `${picked.label}: ready.`, {
      Copy: () => vscode.env.clipboard.writeText(text),
      'Save As…': () => saveAs(log, name, text),
    });
  });
}
