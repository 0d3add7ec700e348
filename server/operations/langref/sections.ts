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
  const until = (from: number, ends: (at: number) => boolean) => {
    let end = from;
    while (end < lines.length && !ends(end)) end++;
    return lines.slice(from, end);
  };
  return lines.flatMap((title, at): Section[] => {
    const line = at + 1;
    if (isHeading(at)) {
      const names = namesInHeading(title);
      return names.length ? [{ names, title: title.replace(/'?``'?/g, ''), line, body: until(at + 2, isHeading) }] : [];
    }
    const name = /^\s+\S/.test(lines[at + 1] ?? '') && term.exec(title)?.[1];
    if (!name) return [];
    const body = until(at + 1, (next) => /^\S/.test(lines[next]!));
    const margin = body[0]!.search(/\S/);
    return [{ names: [name], title: title.replaceAll('``', ''), line, body: body.map((it) => it.slice(margin)) }];
  });
}

// '``trunc .. to``' Instruction
// '``llvm.memset.*``' Intrinsics
// '``noalias``' and '``alias.scope``' Metadata
function namesInHeading(title: string): string[] {
  if (Object.hasOwn(titled, title)) return [titled[title]!];
  const mark = /Metadata\s*$/.test(title) ? '!' : '';
  return [...title.matchAll(/``@?([\w.]*\w)[^`]*``/g)].map(([, name]) => mark + name);
}
