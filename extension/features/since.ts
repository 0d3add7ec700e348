import * as vscode from 'vscode';
import { historySections } from '../../server/base/text/history-sections';
import { rerunRequest } from '../results/rerun';
import { sourceColumn } from '../results/reveal';
import type { Services } from '../services';
import { VirtualDocuments } from '../shell/virtual-documents';

export function activate(services: Services): void {
  const documents = new VirtualDocuments('faultline-since');
  services.own(documents);

  services.command('since', async () => {
    const history = await services.tasks.run(
      'Looking into the history',
      'since',
      rerunRequest(services.active.require()),
    );
    const sections = historySections(history).map(({ title, lines }) => [title, ...lines].join('\n  '));
    const document = documents.create('since-when.txt', `${sections.join('\n\n')}\n`);
    await vscode.window.showTextDocument(document, { viewColumn: await sourceColumn() });
  });
}
