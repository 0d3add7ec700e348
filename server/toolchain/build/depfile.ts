/** The prerequisites in a Make rule written by `-MD`: `out.o: a.cpp with\ space.h \` and so on. */
export function parseDepfile(text: string): string[] {
  const words = text.replace(/\\\r?\n/g, ' ').match(/(?:\\[ #]|[^ \r\n])+/g) ?? [];
  return words
    .slice(words.findIndex((word) => word.endsWith(':')) + 1)
    .map((word) => word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$'));
}
