import * as vscode from 'vscode';
import type { Report } from '../../server/protocol/report';
import { driftNotes, type Drift } from '../results/open-sources';
import type { Suspect } from '../results/ranking';
import { standing, stepNames } from '../results/wording';
import type { Services } from '../services';
import { escapeMarkdown } from '../shell/plain-text';
import { setting } from '../shell/settings';

export function activate(services: Services): void {
  const { active, sources } = services;
  services.own(
    vscode.languages.registerHoverProvider(
      { scheme: 'file' },
      {
        async provideHover(document, { line }) {
          const source = await sources.of(document);
          if (!source || !active.current || !setting('heat.enabled')) return undefined;
          const covers = (range?: vscode.Range) => range && range.start.line <= line && line <= range.end.line;
          const suspect = active.ranking.hotIn(source.path).find((span) => covers(source.rangeOf(span)));
          if (!suspect) return undefined;
          return new vscode.Hover([explanation(active.current.report, suspect, source.drift), links(document, line)]);
        },
      },
    ),
  );
}

/** Holds the report's text, so it is never trusted. */
function explanation(report: Report, suspect: Suspect, drift: Drift): vscode.MarkdownString {
  const steps = stepNames(report, suspect.steps);
  const paragraphs = [
    `**Faultline suspect ${standing(suspect)}** in ${escapeMarkdown(suspect.function)}`,
    steps.length > 0 && `Causal ${steps.length > 1 ? 'passes' : 'pass'}: ${escapeMarkdown(steps.join(', '))}`,
    suspect.reasons.map((reason) => `- ${escapeMarkdown(reason)}`).join('\n'),
    drift !== 'none' && `_${driftNotes[drift]}_`,
  ];
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
}

/** Holds only our own text, so its links may run commands. */
function links(document: vscode.TextDocument, line: number): vscode.MarkdownString {
  const here = encodeURIComponent(JSON.stringify([{ file: document.fileName, lineNumber: line + 1 }]));
  const query = here.replace(/[()]/g, (bracket) => `%${bracket.charCodeAt(0).toString(16)}`);
  const markdown = new vscode.MarkdownString(
    [
      `[Debug Here](command:faultline.debugHere?${query} "Stop the failing command on this line")`,
      '[Next Suspect](command:faultline.nextLine "Go to the next suspicious line")',
      '[Timeline](command:faultline.showTimeline "Show the pass timeline")',
    ].join(' · '),
  );
  markdown.isTrusted = { enabledCommands: ['faultline.debugHere', 'faultline.nextLine', 'faultline.showTimeline'] };
  return markdown;
}
