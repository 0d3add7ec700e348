import type { SourceFunction } from '../coverage/types';
import type { EvidenceSource } from './investigation';

/** `createFCmpInst` and `create_cmp_inst` both give `create`, `cmp` and `inst`. */
export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[A-Z]{3,}(?![a-z])|[A-Z][a-z]{2,}|[a-z]{3,}/g)?.map((word) => word.toLowerCase()));
}

/** A fault in the handling of `select` or `nsw` tends to lie in code that names them. */
export const sharedWords: EvidenceSource = {
  stage: "Reading the compiler's source",
  gather({ focus: { stage, judge }, observations, read }) {
    const { kind, signature } = judge.failure;
    const wanted = [...wordsOf(`${stage.keywords?.() ?? ''} ${kind === 'crash' ? signature : ''}`)];
    if (wanted.length === 0) return;
    const { locations, layers, differences = [] } = observations;
    const counts = new Map<SourceFunction, number>();
    locations.forEach(({ function: owner }, block) => {
      // Reading the rest would take most of the time, and it is no suspect.
      if (counts.has(owner) || !layers[block] || !differences.some(({ blocks }) => blocks[block])) return;
      const own = wordsOf(
        read(owner.path)
          ?.slice(owner.line - 1, owner.endLine)
          .join(' ') ?? '',
      );
      counts.set(owner, wanted.filter((word) => own.has(word)).length);
    });
    observations.sharedWords = counts;
  },
};
