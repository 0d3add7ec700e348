// The commands that run the open report's case again: to reduce it, and to find since when it fails.
import * as vscode from 'vscode';
import { FaultlineError } from '../../server/base/diagnostics/errors';
import { historyText } from '../../server/base/text/history-sections';
import { notesFor } from '../../server/base/text/report-text';
import { rerunRequest } from '../results/active-result';
import { showText } from '../results/reveal';
import type { Services } from '../services';
import { command, offer } from '../shell/errors';
import { count } from '../shell/plain-text';
import { saveAs } from '../shell/save-as';

export function activate(services: Services): void {
  const { active, tasks, log } = services;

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
    const earlier = (active.current?.id === result.id ? active.current : result).report.reduction;
    if (reduction.cancelled && earlier) return offer('info', 'The reduction was cancelled, so the earlier one stays.');
    await services.amend(result.id, { report: { ...result.report, reduction } });
    reduction.notes.forEach((note) => log.info(note));

    const { text, linesBefore, linesAfter, passes } = reduction;
    const notes = notesFor(reduction, 'editor');
    const name = `reduced.${reduction.language ?? (reduction.runLine.startsWith('#') ? 'mir' : 'll')}`;
    await showText(services, name, text);
    const sizes = `Reduced from ${count(linesBefore, 'line')} to ${linesAfter}`;
    offer('info', [passes.length > 0 ? `${sizes}, with ${passes.join(', ')}.` : `${sizes}.`, ...notes].join(' '), {
      'Save As…': () => saveAs(log, name, text),
      Copy: () => vscode.env.clipboard.writeText(text),
      'Export Report': command('faultline.export'),
    });
  });

  services.command('since', async () => {
    const request = rerunRequest(active.require());
    const found = await tasks.run('Looking into the history', 'since', request);
    await showText(services, 'since-when.txt', `${historyText(found, 'editor')}\n`, true);
  });
}
