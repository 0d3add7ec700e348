// Splits LangRef into the sections that define each name.

export interface Section {
  /** What it defines: `udiv`, `llvm.ctpop`, `noundef`. Metadata starts with `!`. */
  names: string[];
  title: string;
  /** From 1. */
  line: number;
  body: string[];
}

// ^^^^^^^^^^^^^^^^^^^^^^
export const underline = /^([=\-^"~'#*+])\1{3,}\s*$/;
// Syntax:
const partOfSection = /^(Syntax|Overview|Arguments?|Semantics|Examples?|Operands|Lowering|Note)s?\b[^`]*$/;
// ``range(<ty> <a>, <b>)``
const term = /^``"?([a-z_][\w.-]*)[^`]*``(?:,? (?:or |and )?``[^`]+``)*\s*$/;
const titled: Record<string, string> = { 'Poison Values': 'poison', 'Undefined Values': 'undef' };

/** The instructions, intrinsics, metadata and defined terms of LangRef.rst, in its order. */
export function readSections(text: string): Section[] {
  const lines = text.split(/\r?\n/);
  const isHeading = (at: number) =>
    /^\S/.test(lines[at]!) && underline.test(lines[at + 1] ?? '') && !partOfSection.test(lines[at]!);

  return lines.flatMap((title, at): Section[] => {
    const line = at + 1;
    if (isHeading(at)) {
      const names = namesInHeading(title);
      return names.length
        ? [{ names, title: title.replace(/'?``'?/g, ''), line, body: until(lines, at + 2, isHeading) }]
        : [];
    }
    const name = /^\s+\S/.test(lines[at + 1] ?? '') && term.exec(title)?.[1];
    if (!name) return [];
    const body = until(lines, at + 1, (next) => /^\S/.test(lines[next]!));
    const margin = body[0]!.search(/\S/);
    return [{ names: [name], title: title.replaceAll('``', ''), line, body: body.map((it) => it.slice(margin)) }];
  });
}

// #### '`icmp`' Instruction
const markdownHeading = /^#+ (.*)/;
// `range(<ty> <a>, <b>)`
const markdownTerm = /^`"?([a-z_][\w.-]*)[^`]*`(?:,? (?:or |and )?`[^`]+`)*\s*$/;

/** The same of LangRef.md, which is MyST Markdown. */
export function readMarkdownSections(text: string): Section[] {
  const lines = text.split(/\r?\n/);
  let fence = '';
  const headings = lines.map((line) => {
    const [mark = ''] = /^`{3,}/.exec(line) ?? [];
    if (fence ? mark === fence : mark) fence = fence ? '' : mark;
    const title = fence ? undefined : markdownHeading.exec(line)?.[1];
    return title && !partOfSection.test(title) ? title : undefined;
  });
  return lines.flatMap((written, at): Section[] => {
    const [line, title] = [at + 1, headings[at]];
    if (title) {
      const names = namesInHeading(title);
      const body = () => until(lines, at + 1, (next) => !!headings[next]);
      return names.length ? [{ names, title: title.replace(/'?`'?/g, ''), line, body: body() }] : [];
    }
    const name = lines[at + 1]?.startsWith(':') && markdownTerm.exec(written)?.[1];
    if (!name) return [];
    const body = until(lines, at + 1, (next) => /^[^\s:]/.test(lines[next]!));
    return [
      {
        names: [name],
        title: written.replaceAll('`', ''),
        line,
        body: body.map((it) => it.replace(/^[: ] {1,3}/, '')),
      },
    ];
  });
}

function until(lines: string[], from: number, ends: (at: number) => boolean): string[] {
  let end = from;
  while (end < lines.length && !ends(end)) end++;
  return lines.slice(from, end);
}

// '``trunc .. to``' Instruction
// '``llvm.memset.*``' Intrinsics
// '`noalias`' and '`alias.scope`' Metadata
function namesInHeading(title: string): string[] {
  if (Object.hasOwn(titled, title)) return [titled[title]!];
  const mark = /Metadata\s*$/.test(title) ? '!' : '';
  return [...title.matchAll(/(``?)@?([\w.]*\w)[^`]*\1/g)].map(([, , name]) => mark + name);
}
