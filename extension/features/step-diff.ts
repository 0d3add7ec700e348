import * as vscode from 'vscode';
import type { Report } from '../../server/protocol/report';
import { replayRequest } from '../results/rerun';
import { sourceColumn } from '../results/reveal';
import type { Services } from '../services';
import { offer } from '../shell/errors';
import { plain } from '../shell/plain-text';
import { VirtualDocuments } from '../shell/virtual-documents';

export function activate(services: Services): void {
  const documents = new VirtualDocuments('faultline-step');
  services.own(documents);

  services.command('showStepDiff', async (id?: number) => {
    const result = services.active.require();
    const { report } = result;
    const wanted = id ?? (await pickStep(report));
    const step = report.steps.find((each) => each.id === wanted);
    if (!step) return;

    services.tasks.cancel('stepDiff');
    const params = { ...replayRequest(result), step: step.id };
    const { before, after, extension } = await services.tasks.run(`Running ${step.name}`, 'stepDiff', params);
    const title = `${step.name} (step ${report.steps.indexOf(step) + 1}): before ↔ after`;
    await vscode.commands.executeCommand(
      'vscode.diff',
      documents.create(`before.step${extension}`, before),
      documents.create(`after.step${extension}`, after),
      title,
      { viewColumn: await sourceColumn(), preview: true } satisfies vscode.TextDocumentShowOptions,
    );
    if (before === after) offer('info', `${step.name} leaves the code unchanged.`);
  });
}

async function pickStep({ steps }: Report): Promise<number | undefined> {
  const items = steps.map((step, index) => ({
    label: plain(step.name),
    description: `step ${index + 1} · ${step.role}`,
    step,
  }));
  const weight = ({ step }: (typeof items)[number]) => Number(step.causal) + Number(step.role === 'guilty');
  items.sort((a, b) => weight(b) - weight(a));
  return (await vscode.window.showQuickPick(items, { title: 'Compare Before and After a Step' }))?.step.id;
}
