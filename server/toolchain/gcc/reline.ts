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
// Brackets, and the text in which they do not count: "{%1, %0|%0, %1}", '(', /* a) */
const token = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\/\/.*|\/\*.*?(?:\*\/|$)|[()[\]{}]/g;

/**
 * Gives each line of a generated source its true origin. The generators of `.md` code start a line directive and
 * never end it, so that their own code seems to be the lines that follow. genmatch writes its directives as comments.
 */
export function reline(text: string, ownName: string): string {
  const output: string[] = [];
  const brackets = new BracketDepth();
  let origins: Origin[] = [];
  /** Set while the lines are copied from the source, to the depth at which the copy ends. */
  let copyDepth: number | undefined;
  let inOwnLines = true;

  text.split('\n').forEach((line, index, lines) => {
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

/** A directive would break a continued line, or part the name of a macro from its arguments. */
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
