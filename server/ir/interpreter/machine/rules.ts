// What the meaning of IR depends on besides its text: the release of LLVM, and its flags.

export interface Rules {
  /** The major version. Where it is unknown, a transform that any release allows is accepted. */
  release?: number;
  /** Every loop is treated as if it had a hint to vectorise it. */
  forcesVectorization?: boolean;
}

/** For a run of `opt` with these flags. */
export function rulesOf(version: string | undefined, flags: readonly string[] = []): Rules {
  const width = /(?:^| )--?force-vector-width[= ](\d+)/.exec(flags.join(' '))?.[1];
  return { release: parseInt(version ?? '') || undefined, forcesVectorization: Number(width) > 1 };
}

/**
 * Whether a run has a freedom that LangRef gave up to release `last`, and that LLVM no longer takes from `goneIn` on.
 * In doubt the source has it and the target does not, which accepts a transform that is right by either rule.
 */
export function hasOldFreedom(run: { coversAll: boolean; program: { rules: Rules } }, last: number, goneIn = last + 1) {
  const { release } = run.program.rules;
  return release === undefined || (release > last && release < goneIn) ? run.coversAll : release <= last;
}
