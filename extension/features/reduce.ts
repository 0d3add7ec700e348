import * as vscode from 'vscode';
import { messageOf } from '../../server/protocol/errors';
import { rerunRequest } from '../results/rerun';
import { sourceColumn } from '../results/reveal';
import type { Services } from '../services';
import { command, offer } from '../shell/errors';
import { count } from '../shell/plain-text';
import { saveAs } from '../shell/save-as';
import { VirtualDocuments } from '../shell/virtual-documents';

export function activate(services: Services): void {
  const { active, tasks, history, log } = services;
  const documents = new VirtualDocuments('faultline-reduced');
  services.own(documents);

  services.command('reduce', async () => {
    const result = active.require();
    const request = rerunRequest(result);
    const reduction = await tasks.run(`Reducing ${result.report.reproducer.name}`, 'reduce', request);
    const report = { ...result.report, reduction };
    active.update(result.id, { report });
    await history.update(result.id, report).catch((error) => log.warn(`Not kept in the history: ${messageOf(error)}`));
    reduction.notes.forEach((note) => log.info(note));

    const { text, linesBefore, linesAfter, passes, notes } = reduction;
    const name = reduction.runLine.startsWith('#') ? 'reduced.mir' : 'reduced.ll';
    const options = { viewColumn: await sourceColumn(), preview: false };
    await vscode.window.showTextDocument(documents.create(name, text), options);
    const sizes = `Reduced from ${count(linesBefore, 'line')} to ${linesAfter}`;
    offer('info', [passes.length > 0 ? `${sizes}, with ${passes.join(', ')}.` : `${sizes}.`, ...notes].join(' '), {
      'Save As…': () => saveAs(log, name, text),
      Copy: () => vscode.env.clipboard.writeText(text),
      'Export Report': command('faultline.export'),
    });
  });
}
