const zeroWidthSpace = '\u200b';

/** For notifications, quick picks, lenses and the status bar, which would render `[a](command:b)` and `$(icon)`. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, `$1${zeroWidthSpace}(`);
}

/** For Markdown. The editor's own `appendText` makes every space non-breaking, so its sentences never wrap. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
