import * as vscode from 'vscode';
import type { RankedFunction } from '../../server/protocol/report';
import type { OpenSource } from '../results/open-sources';
import type { Ranked, Ranking } from '../results/ranking';
import { standing } from '../results/wording';
import type { Services } from '../services';
import { setting } from '../shell/settings';

/** Functions this high get a lens even when none of their lines has heat. */
const alwaysShown = 10;

export function activate(services: Services): void {
  const { active, sources } = services;
  services.own(
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file' },
      {
        onDidChangeCodeLenses: sources.onDidChange,
        async provideCodeLenses(document) {
          const source = await sources.of(document);
          if (!source || !setting('heat.enabled')) return [];
          const { ranking } = active;
          const heated = new Set(ranking.hotIn(source.path).map((span) => span.function));
          return ranking.functions
            .filter((item, index) => item.path === source.path && (index < alwaysShown || heated.has(item.name)))
            .flatMap((item) => lenses(item, ranking, source, document));
        },
      },
    ),
  );
}

function lenses(item: Ranked<RankedFunction>, ranking: Ranking, source: OpenSource, document: vscode.TextDocument) {
  const range = source.rangeOf({ line: item.line });
  if (!range) return [];
  const [best] = ranking.spansOf(item);
  const lineNumber = ((best && source.rangeOf(best)) ?? range).start.line + 1;
  const differs = source.drift === 'unknown' ? ' (source differs)' : '';
  return [
    new vscode.CodeLens(range, {
      title: `$(flame) Suspect function ${standing(item)} · hottest at line ${lineNumber}${differs}`,
      tooltip: item.reasons.join('\n'),
      command: 'faultline.reveal',
      arguments: [{ path: item.path, line: (best ?? item).line }],
    }),
    new vscode.CodeLens(range, {
      title: 'Debug There',
      command: 'faultline.debugHere',
      arguments: [{ file: document.fileName, lineNumber }],
    }),
  ];
}
