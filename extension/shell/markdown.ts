// Builds hovers whose links run a fixed set of commands.
import * as vscode from 'vscode';
import { escapeMarkdown } from './plain-text';

/** All that a hover can run. None does more than show something, or start what the user could start from a menu. */
const linkable = ['reveal', 'debugHere', 'showChange', 'nextLine', 'showTimeline'] as const;

export function commandLink(label: string, name: (typeof linkable)[number], ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args)).replace(/[()]/g, (it) => `%${it.charCodeAt(0).toString(16)}`);
  return `[${escapeMarkdown(label)}](command:faultline.${name}?${query})`;
}

/** Its links run commands, so every word of a report must have gone through `escapeMarkdown` or `inlineCode`. */
export function hoverText(paragraphs: (string | false | undefined)[]): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
  markdown.isTrusted = { enabledCommands: linkable.map((name) => `faultline.${name}`) };
  return markdown;
}
