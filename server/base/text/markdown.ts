// Sets text from a reproducer or a compiler as Markdown code, so that it stays text.

/** A delimiter that nothing in the text can close. */
export function backticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function code(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim().slice(0, 400) || '?';
  const ticks = backticksAround(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function fence(text: string, label = ''): string {
  const ticks = backticksAround(text, 3);
  return `${ticks}${label}\n${text.trimEnd()}\n${ticks}`;
}
