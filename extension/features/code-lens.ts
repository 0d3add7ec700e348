// Code lenses on suspect functions, and on the lines that made a wrong change.
import { upperFirst } from 'lodash-es';
import * as vscode from 'vscode';
import type { ShownChange } from '../../server/base/protocol/panel';
import type { RankedFunction } from '../../server/base/protocol/report';
import { shorten } from '../../server/base/text/phrases';
import type { OpenSource } from '../results/open-sources';
import { changesOf } from '../results/places';
import type { Ranked, Ranking } from '../results/ranking';
import { changeVerb, renumbered, standing } from '../results/wording';
import type { Services } from '../services';
import { plain } from '../shell/plain-text';
import { setting } from '../shell/settings';

/** Functions this high get a lens even when none of their lines has heat. */
const alwaysShown = 10;
const longestSignature = 12;

export function activate(services: Services): void {
  const { active, sources } = services;
  const provideCodeLenses = async (document: vscode.TextDocument) => {
    const source = await sources.of(document);
    if (!source || !setting('heat.enabled')) return [];
    const { ranking } = active;
    const heated = new Set(ranking.hotIn(source.path).map((span) => span.function));
    const changes = changesOf(active.current?.report.explanation);
    const ofFunctions = ranking.functions
      .filter((item, index) => item.path === source.path && (index < alwaysShown || heated.has(item.name)))
      .flatMap((item) => lenses(item, ranking, source, document));
    return [...ofFunctions, ...changes.flatMap((change) => originLens(change, source))];
  };
  const provider = { onDidChangeCodeLenses: sources.onDidChange, provideCodeLenses };
  services.own(vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider));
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
  const body = source.now(item.line);
  if (!body || body > document.lineCount) return [];
  const range = signatureOf(item.name, body - 1, document);
  const [best] = ranking.spansOf(item);
  const lineNumber = (best && source.now(best.line)) ?? body;
  const differs = source.drift === 'unknown' ? ' (source differs)' : '';
  return [
    new vscode.CodeLens(range, {
      title: `$(flame) Suspect function ${standing(item)}${ranking.isFlat ? ' of a flat ranking' : ''} · hottest at line ${lineNumber}${differs}`,
      tooltip: renumbered(item.reasons, item.path, (line) => source.now(line) ?? line).join('\n'),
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

function originLens(change: ShownChange, source: OpenSource) {
  const { text, wrong, index } = change;
  const [origin] = change.origin;
  const line = wrong && origin?.path === source.path ? source.now(origin.line) : undefined;
  if (!line) return [];
  const title = `$(diff) ${upperFirst(changeVerb(change))} ${plain(shorten(text.trim(), 60))}`;
  const range = new vscode.Range(line - 1, 0, line - 1, 0);
  return [new vscode.CodeLens(range, { title, command: 'faultline.showChange', arguments: [index] })];
}
