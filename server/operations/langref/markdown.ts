// Converts LangRef's reStructuredText, or its MyST, to plain Markdown.
import { underline } from './sections';

/** The little of reStructuredText that LangRef's sections use. */
export function toMarkdown(lines: string[]): string {
  const out: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    if (underline.test(lines[at + 1] ?? '')) {
      out.push(`**${inline(line).replace(/:$/, '')}**`, '');
      at++;
    } else if (/^\s*\.\. code(-block)?::|^(?!\s*\.\. ).*::$/.test(line)) {
      const margin = line.search(/\S/);
      if (!/^\s*(\.\. |::)/.test(line)) out.push(inline(line.slice(0, -1)), '');
      const code: string[] = [];
      while (at + 1 < lines.length && (!lines[at + 1]!.trim() || lines[at + 1]!.search(/\S/) > margin)) {
        code.push(lines[++at]!);
      }
      const depth = Math.min(...code.filter((it) => it.trim()).map((it) => it.search(/\S/)));
      out.push('```llvm', code.map((it) => it.slice(depth)).join('\n').replace(/^\n+|\s+$/g, ''), '```', ''); // prettier-ignore
    } else if (!/^\s*\.\. _/.test(line)) {
      out.push(line.replace(/^\s*\.\. (\w+)::/, '**$1**'));
    }
  }
  // A reference can run over a line's end, so prose is converted whole.
  const parts = out.join('\n').split(/(^```llvm$[^]*?^```$)/m);
  const text = parts.map((part, index) => (index % 2 ? part : inline(part))).join('');
  return text.replace(/\n{3,}/g, '\n\n').trim();
}

/** MyST's labels, roles and directives mean nothing to other readers. */
export function fromMyst(lines: string[]): string {
  return lines
    .join('\n')
    .replace(/^ *\([\w .-]+\)=$/gm, '')
    .replace(/^( *)(`{3,})\{([\w-]+)\}.*\n([^]*?)^\1\2$/gm, '$1**$3**\n\n$4')
    .replace(/^#{3,} (.*?):?$/gm, '**$1**\n')
    .replace(/\{\w+\}`([^`<]*?)\s*(?:<([^>]*)>)?`/g, (_, label: string, target = '') => label || target)
    .replace(/'(`[^`]+`)'/g, '$1')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

function inline(text: string): string {
  return text
    .replace(/:\w+:`([^`<]*?)\s*(?:<([^>]*)>)?`/g, (_, label: string, target = '') => label || target)
    .replace(/(?<!`)`([^`<]+?)\s*<[^>]+>`_+/g, '$1')
    .replace(/'``([^`]+)``'|``([^`]+)``/g, (_, quoted?: string, plain?: string) => `\`${quoted ?? plain}\``);
}
