// The form of a rule that rewrites IR for an older release of LLVM.

/** One thing that newer IR spells in a way that older versions refuse. */
export interface Rule {
  /** Covers the place at which the parser stops. */
  pattern: RegExp;
  rewrite(line: string): string;
  change: string;
  exact: boolean;
}

/** A rule that replaces whole words, outside names, labels, strings and comments. */
export function wordRule(
  words: RegExp,
  replacement: (match: RegExpExecArray) => string,
  traits: Pick<Rule, 'change' | 'exact'>,
): Rule {
  const pattern = new RegExp(`(?<![%@!\\w.$-])(?:${words.source})(?![\\w.:-])`, 'g');
  const rewrite = (line: string) => {
    const masked = line.replace(/"[^"]*"|;.*/g, (quoted) => '"'.repeat(quoted.length));
    return [...masked.matchAll(pattern)].reduceRight(
      (text, match) => text.slice(0, match.index) + replacement(match) + text.slice(match.index + match[0].length),
      line,
    );
  };
  return { pattern, rewrite, ...traits };
}
