// Corrects the line directives in GCC's generated sources.

interface Origin {
  directive: string;
  /** It holds until the bracket that was open at this depth closes. */
  depth: number;
}

// #line 1397 "/src/gcc/config/i386/i386.md"
const realDirective = /^#line \d+ "/;
// /* #line 903 "/src/gcc/match.pd" */
const commentedDirective = /^\/\* (#line \d+ ".*") \*\/$/;
// /* /src/gcc/config/i386/i386.md:15185 */
const patternComment = /^\/\* (\S+\.md):(\d+) \*\/$/;
// fprintf (dump_file, "Applying pattern %s:%d, %s:%d\n", "match.pd", 905, __FILE__, __LINE__);
const appliedPattern = /"Applying pattern .*\.pd", (\d+), __FILE__/;
// if (UNLIKELY (debug_dump)) gimple_dump_logs ("match.pd", 17, __FILE__, __LINE__, true);
const loggedPattern = /\b(gimple|generic)_dump_logs \("(.+?)", (\d+),/;
// gimple_dump_logs (const char *file1, …)\n{\n  static int dbg_line_numbers[912] = {\n /* 0 */ 21, 22, … };
const logTable = /^(gimple|generic)_dump_logs \(.*\n\{\n.*dbg_line_numbers\[\d+\] = \{([^}]*)\}/m;
// Brackets, and the text in which they do not count: "{%1, %0|%0, %1}", '(', /* a) */
const token = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\/\/.*|\/\*.*?(?:\*\/|$)|[()[\]{}]/g;

/** Finds the line directive for a pattern that genmatch logs, from GCC 14 on, by its number in a table. */
export type LoggedOrigin = (line: string) => string | undefined;

/** The table lies in only one of the files that genmatch writes, so this takes them all. */
export function loggedOrigins(texts: readonly string[], patternFolder: string): LoggedOrigin {
  const tables = new Map<string, string[]>();
  for (const text of texts) {
    const [, kind, numbers] = logTable.exec(text) ?? [];
    if (kind) tables.set(kind, numbers!.replace(/\/\*.*?\*\//g, '').match(/\d+/g) ?? []);
  }
  return (line) => {
    const [, kind, file, index] = loggedPattern.exec(line) ?? [];
    const number = kind && tables.get(kind)?.[Number(index)];
    return number && `#line ${number} "${patternFolder}/${file}"`;
  };
}

/**
 * Gives each line of a generated source its true origin. The generators of `.md` code start a line directive and
 * never end it, so that their own code seems to be the lines that follow. genmatch writes its directives as comments.
 */
export function reline(text: string, ownName: string, loggedOrigin: LoggedOrigin): string {
  const lines = text.split('\n');
  const results = resultOrigins(lines, loggedOrigin);
  const output: string[] = [];
  const brackets = new BracketDepth();
  let origins: Origin[] = [];
  /** Set while the lines are copied from the source, to the depth at which the copy ends. */
  let copyDepth: number | undefined;
  let inOwnLines = true;

  lines.forEach((line, index) => {
    const commented = commentedDirective.exec(line)?.[1];
    if (commented || realDirective.test(line)) {
      if (commented) origins.push({ directive: commented, depth: brackets.depth });
      output.push(commented ?? line);
      copyDepth = brackets.depth;
      inOwnLines = false;
      return;
    }
    const pattern = patternComment.exec(line);
    if (pattern) origins = [{ directive: `#line ${pattern[2]} "${pattern[1]}"`, depth: brackets.depth }];
    const result = results.get(index);
    if (result) origins.push({ directive: result, depth: brackets.depth });
    const applied = appliedPattern.exec(line)?.[1];
    if (applied && origins.length) {
      origins.push({ directive: origins.at(-1)!.directive.replace(/\d+/, applied), depth: brackets.depth });
    }

    if (copyDepth === undefined && !brackets.inComment && !continues(lines[index - 1] ?? '', line)) {
      const origin = origins.at(-1);
      if (origin) output.push(origin.directive);
      else if (!inOwnLines) output.push(`#line ${index + 1} "${ownName}"`);
      inOwnLines = !origin;
    }
    output.push(line);

    const hasCode = brackets.read(line);
    if (copyDepth !== undefined && hasCode && brackets.depth <= copyDepth) copyDepth = undefined;
    const endsFunction = line === '}' && brackets.depth <= 0;
    while (origins.length && (endsFunction || origins.at(-1)!.depth > brackets.depth)) origins.pop();
  });
  return output.join('\n');
}

/** By the line that starts the code of a pattern's result. That code has its own braces, and logs at its end. */
function resultOrigins(lines: readonly string[], loggedOrigin: LoggedOrigin): Map<number, string> {
  const origins = new Map<number, string>();
  const brackets = new BracketDepth();
  const scopeStarts: number[] = [];
  lines.forEach((line, index) => {
    const origin = loggedOrigin(line);
    if (origin) origins.set(scopeStarts[brackets.depth] ?? index, origin);
    const before = brackets.depth;
    brackets.read(line);
    if (brackets.depth > before) scopeStarts[brackets.depth] = index + 1;
  });
  return origins;
}

/** A directive would break a continued line, or separate the name of a macro from its arguments. */
function continues(previous: string, line: string): boolean {
  return previous.endsWith('\\') || (/^\s*\(/.test(line) && /\w\s*$/.test(previous));
}

class BracketDepth {
  depth = 0;
  inComment = false;

  /** Returns whether the line holds anything but comments. */
  read(line: string): boolean {
    const code = (this.inComment ? `/* ${line}` : line).replace(token, (text) => {
      if ('([{'.includes(text)) this.depth++;
      else if (')]}'.includes(text)) this.depth--;
      else if (text.startsWith('/')) {
        this.inComment = text.startsWith('/*') && !text.endsWith('*/');
        return '';
      }
      return text;
    });
    return code.trim() !== '';
  }
}
