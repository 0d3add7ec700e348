// The commands that compare the code before and after any step, or a transform inside a vectoriser.
import * as vscode from 'vscode';
import type { Report } from '../../server/base/protocol/report';
import { printable } from '../../server/base/text/printable';
import { stepNumber } from '../../server/base/text/report-text';
import { replayRequest } from '../results/active-result';
import { sourceColumn } from '../results/reveal';
import { stepTitle } from '../results/wording';
import type { Services } from '../services';
import { command, offer } from '../shell/errors';
import { plain } from '../shell/plain-text';

export function activate(services: Services): void {
  services.command('showStepDiff', async (id?: number) => {
    const result = services.active.require();
    const { report } = result;
    const wanted = id ?? (await pickStep(report));
    const step = report.steps.find((each) => each.id === wanted);
    if (!step) return;
    if (step.id === report.explanation?.step) return vscode.commands.executeCommand('faultline.showChange');

    services.tasks.find(['stepDiff'], result.id)?.cancel();
    const params = { ...replayRequest(result), step: step.id };
    const { before, after, extension, ending } = await services.tasks.run(
      `Running ${step.name}`,
      'stepDiff',
      params,
      undefined,
      { run: result.id },
    );
    if (ending === 'never-ran') {
      const { kind, firstShownAt } = report.failure;
      return offer('info', `${step.name} never ran: the ${kind} comes in an earlier step.`, {
        'Show That Step': command('faultline.showStepDiff', firstShownAt),
      });
    }
    const options = { viewColumn: await sourceColumn(), preview: false };
    const left = services.documents.create(`before.step${extension}`, before);
    if (ending) {
      await vscode.window.showTextDocument(left, options);
      return offer('info', `${step.name} ${ending} on this code, so there is none after it.`);
    }
    const right = services.documents.create(`after.step${extension}`, after);
    const title = `${stepTitle(report, step.id)}: before ↔ after`;
    await vscode.commands.executeCommand('vscode.diff', left, right, title, options);
    if (before === after) offer('info', `${step.name} leaves the code unchanged.`);
  });

  services.command('showTransform', async (index: number) => {
    const transform = services.active.require().report.explanation?.transforms?.[index];
    if (!transform) return;
    const options = { viewColumn: await sourceColumn(), preview: true };
    const left = services.documents.create('before.txt', transform.before);
    if (transform.after === undefined) return vscode.window.showTextDocument(left, options);
    const right = services.documents.create('after.txt', transform.after);
    return vscode.commands.executeCommand(
      'vscode.diff',
      left,
      right,
      `${printable(transform.function)}: before ↔ after`,
      options,
    );
  });
}

async function pickStep(report: Report): Promise<number | undefined> {
  const items = report.steps.map((step) => ({
    label: plain(step.name),
    description: `step ${stepNumber(report, step.id)} · ${step.role}`,
    step,
  }));
  const weight = ({ step }: (typeof items)[number]) => Number(step.causal) + Number(step.role === 'guilty');
  items.sort((a, b) => weight(b) - weight(a));
  return (await vscode.window.showQuickPick(items, { title: 'Compare Before and After a Step' }))?.step.id;
}
