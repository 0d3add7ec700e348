// Finds the translation units that include a header.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import groupBy from 'lodash-es/groupBy';
import once from 'lodash-es/once';

const inclusion = /^[ \t]*#[ \t]*include[ \t]*["<](?:\.\.?\/)*([^">\n]+)[">]/gm;

export const isTranslationUnit = (file: string) => /\.(cpp|c|S)$/.test(file);
export const isHeader = (file: string) => /\.(h|hpp|inc|def)$/.test(file);

/**
 * Returns a function that gives the translation units a file is part of. It goes by the text of `#include` lines and
 * ignores conditions, so it may name too many and never too few.
 */
export function includersOf(root: string, files: readonly string[]): (file: string) => string[] {
  const inclusionsIn = (includer: string) =>
    [...readFileSync(join(root, includer), 'latin1').matchAll(inclusion)].map(([, path]) => ({
      path: path!,
      includer,
    }));
  const linesByName = once(() => {
    const lines = files.filter((file) => isHeader(file) || isTranslationUnit(file)).flatMap(inclusionsIn);
    return groupBy(lines, ({ path }) => basename(path));
  });
  return (file) => {
    if (isTranslationUnit(file)) return [file];

    const reached = new Set([file]);
    for (const header of reached) {
      for (const { path, includer } of linesByName()[basename(header)] ?? []) {
        if (header.endsWith(`/${path}`)) reached.add(includer);
      }
    }
    return [...reached].filter(isTranslationUnit);
  };
}
