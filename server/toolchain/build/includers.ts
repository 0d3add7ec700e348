import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export const isTranslationUnit = (file: string) => /\.(cpp|c|S)$/.test(file);
export const isHeader = (file: string) => /\.(h|hpp|inc|def)$/.test(file);

/**
 * Returns a function that gives the translation units a file is part of. It goes by the text of `#include` lines and
 * ignores conditions, so it may name too many and never too few.
 */
export function includersOf(root: string, files: readonly string[]): (file: string) => string[] {
  let linesByName: Map<string, { spelling: string; includer: string }[]> | undefined;
  const scan = () => {
    const found: NonNullable<typeof linesByName> = new Map();
    for (const includer of files.filter((file) => isHeader(file) || isTranslationUnit(file))) {
      const text = readFileSync(join(root, includer), 'latin1');
      for (const [, path] of text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<](?:\.\.?\/)*([^">\n]+)[">]/gm)) {
        const name = basename(path!);
        if (!found.has(name)) found.set(name, []);
        found.get(name)!.push({ spelling: `/${path}`, includer });
      }
    }
    return found;
  };
  return (file) => {
    if (isTranslationUnit(file)) return [file];
    linesByName ??= scan();
    const reached = new Set([file]);
    for (const header of reached) {
      for (const { spelling, includer } of linesByName.get(basename(header)) ?? []) {
        if (header.endsWith(spelling)) reached.add(includer);
      }
    }
    return [...reached].filter(isTranslationUnit);
  };
}
