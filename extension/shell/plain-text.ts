// Escapes untrusted text for the editor's widgets.
import { backticksAround } from '../../server/base/text/markdown';
import { printable } from '../../server/base/text/printable';

const zeroWidthSpace = '\u200b';

/** For notifications, quick picks, lenses and the status bar, which would render `[a](command:b)` and `$(icon)`. */
export function plain(text: string): string {
  return printable(text).replace(/([\]$])\(/g, `$1${zeroWidthSpace}(`);
}

/** For Markdown. The editor's own `appendText` makes every space non-breaking, so its sentences never wrap. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/\s+/g, ' ')
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** For Markdown too. Nothing can end the span early, as its fence is longer than any in the text. */
export function inlineCode(given: string): string {
  const text = printable(given);
  const fence = backticksAround(text, 1);
  return `${fence} ${text.replace(/\s+/g, ' ').trim()} ${fence}`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
