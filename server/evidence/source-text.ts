import type { SourceFunction } from '../coverage/types';
import type { EvidenceSource } from './investigation';

/** `createCmpInst` and `create_cmp_inst` both give `create`, `cmp` and `inst`. */
export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[A-Z]{3,}(?![a-z])|[A-Z][a-z]{2,}|[a-z]{3,}/g)?.map((word) => word.toLowerCase()));
}

export const sourceText: EvidenceSource = {
  stage: "Reading the compiler's source",
  gather({ focus: { stage, judge }, observations, read }) {
    const { kind, signature } = judge.failure;
    const wanted = [...wordsOf(`${stage.keywords?.() ?? ''} ${kind === 'crash' ? signature : ''}`)];
    const { locations, layers, differences = [] } = observations;
    const sharedWords = new Map<SourceFunction, number>();
    const assertions = new Uint8Array(locations.length);
    locations.forEach(({ path, line, endLine, function: owner }, block) => {
      // Reading the rest would take most of the time, and it is no suspect.
      const lines = layers[block] && differences.some(({ blocks }) => blocks[block]) ? read(path) : undefined;
      if (!lines) return;
      assertions[block] = Number(lines.slice(line - 1, endLine).some((text) => /^\s*\w*assert\s*\(/.test(text)));
      if (sharedWords.has(owner)) return;
      const own = wordsOf(lines.slice(owner.line - 1, owner.endLine).join(' '));
      // `visitSelect` runs for any input that has a select, and rarity has counted that already.
      const named = wordsOf(owner.name.split('::').at(-1)!);
      sharedWords.set(owner, wanted.filter((word) => own.has(word) && !named.has(word)).length);
    });
    observations.source = { sharedWords, assertions };
  },
};
