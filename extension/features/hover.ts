// The hover on a line of the compiler's source.
import * as vscode from 'vscode';
import type { DecisiveBranch } from '../../server/base/protocol/explanation';
import type { Report } from '../../server/base/protocol/report';
import { isFlat } from '../../server/base/text/report-text';
import { layOutHeat } from '../results/heat-layout';
import { driftNotes, type OpenSource } from '../results/open-sources';
import { changesAt, isAt } from '../results/places';
import type { Suspect } from '../results/ranking';
import { changeVerb, renumbered, standing, stepNames } from '../results/wording';
import type { Services } from '../services';
import { commandLink, hoverText } from '../shell/markdown';
import { count, escapeMarkdown, inlineCode } from '../shell/plain-text';
import { setting } from '../shell/settings';

const changesShown = 5;

/** On a line of the compiler: what it changed, whether it decides the failure, and why it is suspected. */
export function activate(services: Services): void {
  const { active, sources } = services;
  const provideHover = async (document: vscode.TextDocument, position: vscode.Position) => {
    const source = await sources.of(document);
    if (!source || !active.current || !setting('heat.enabled')) return undefined;
    const { report } = active.current;
    const line = position.line + 1;
    const isHere = isAt(source, line);
    const hot = active.ranking.hotIn(source.path);
    const suspect = hot.find(isHere) ?? layOutHeat(hot, source.now, source.lines.length).get(line)?.suspect;
    const branch = report.explanation?.branches?.find(isHere);
    const paragraphs = [
      ...aboutChanges(changesAt(report, isHere)),
      ...(branch ? [aboutBranch(branch)] : []),
      ...(suspect ? aboutSuspect(report, suspect, source) : []),
    ];
    if (paragraphs.length === 0) return undefined;
    const links = [
      commandLink('Debug Here', 'debugHere', { file: document.fileName, lineNumber: line }),
      commandLink('Next Suspect', 'nextLine'),
      commandLink('Timeline', 'showTimeline'),
    ];
    const drift = source.drift !== 'none' && `_${driftNotes[source.drift]}_`;
    return new vscode.Hover([hoverText([...paragraphs, drift]), hoverText([links.join(' · ')])]);
  };
  services.own(vscode.languages.registerHoverProvider({ scheme: 'file' }, { provideHover }));
}

function aboutChanges(made: ReturnType<typeof changesAt>): string[] {
  if (made.length === 0) return [];
  const items = made.slice(0, changesShown).map((change) => {
    const { text, wrong, why, index } = change;
    const lead = wrong ? `**${changeVerb(change)}**` : changeVerb(change);
    return `- ${lead} ${commandLink(text.trim(), 'showChange', index)}${why ? `: ${escapeMarkdown(why)}` : ''}`;
  });
  if (made.length > changesShown) items.push(`- and ${count(made.length - changesShown, 'more change')}`);
  return ['**Faultline: in the guilty step, this line**', items.join('\n')];
}

function aboutBranch({ condition, was }: DecisiveBranch): string {
  const subject = condition ? inlineCode(condition) : 'The condition';
  const went = was === undefined ? subject : `${subject} was ${was}`;
  return `**Decisive branch.** ${went}. The failure disappears when this branch is inverted.`;
}

function aboutSuspect(report: Report, suspect: Suspect, { path, now }: OpenSource): string[] {
  const steps = stepNames(report, suspect.steps);
  const reasons = renumbered(suspect.reasons, path, (line) => now(line) ?? line);
  return [
    `**Faultline suspect ${standing(suspect)}** in ${escapeMarkdown(suspect.function)}`,
    isFlat(report) ? 'The ranking is flat, so this rank says little.' : '',
    steps.length > 0 ? `Causal ${steps.length > 1 ? 'passes' : 'pass'}: ${escapeMarkdown(steps.join(', '))}` : '',
    reasons.map((reason) => `- ${escapeMarkdown(reason)}`).join('\n'),
  ];
}
