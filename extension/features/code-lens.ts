import * as vscode from 'vscode';
import type { RankedFunction } from '../../server/protocol/report';
import type { OpenSource } from '../results/open-sources';
import type { Ranked, Ranking } from '../results/ranking';
import { standing } from '../results/wording';
import type { Services } from '../services';
import { setting } from '../shell/settings';

/** Functions this high get a lens even when none of their lines has heat. */
const alwaysShown = 10;
const longestSignature = 12;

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

/** Line tables put a function where its body opens, which may be the last line of a long signature. */
function signatureOf(name: string, body: number, document: vscode.TextDocument): vscode.Range {
  const opening = `${name.split('::').at(-1)}(`;
  for (let line = body; line >= Math.max(0, body - longestSignature); line--) {
    const { text, range } = document.lineAt(line);
    if (text.replace(' (', '(').includes(opening)) return range;
    if (line < body && /^\s*(}|$)/.test(text)) break;
  }
  return document.lineAt(body).range;
}

function lenses(item: Ranked<RankedFunction>, ranking: Ranking, source: OpenSource, document: vscode.TextDocument) {
  const body = source.rangeOf({ line: item.line });
  if (!body) return [];
  const range = signatureOf(item.name, body.start.line, document);
  const [best] = ranking.spansOf(item);
  const lineNumber = ((best && source.rangeOf(best)) ?? body).start.line + 1;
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
