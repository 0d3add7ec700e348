import * as vscode from 'vscode';
import { FaultlineError, messageOf } from '../../server/base/diagnostics/errors';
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
    const run = (baseline: boolean) =>
      tasks.run(`Reducing ${result.report.reproducer.name}`, 'reduce', { ...request, baseline });
    // Once the bug is fixed, only the tools from before the edit have anything to reduce.
    const reduction = await run(false).catch((error: unknown) => {
      if (error instanceof FaultlineError && error.remedy === 'use-baseline') return run(true);
      throw error;
    });
    const report = { ...result.report, reduction };
    active.update(result.id, { report });
    await history.update(result.id, report).catch((error) => log.warn(`Not kept in the history: ${messageOf(error)}`));
    reduction.notes.forEach((note) => log.info(note));

    const { text, linesBefore, linesAfter, passes, notes } = reduction;
    const name = `reduced.${reduction.language ?? (reduction.runLine.startsWith('#') ? 'mir' : 'll')}`;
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
