// Reads evidence from the text of the compiler's source.
import { unqualified } from '../../toolchain/coverage/function-name';
import type { SourceFunction } from '../../toolchain/coverage/types';
import type { EvidenceSource } from './investigation';

/** `createCmpInst` and `create_cmp_inst` both give `create`, `cmp` and `inst`. */
export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[A-Z]{3,}(?![a-z])|[A-Z][a-z]{2,}|[a-z]{3,}/g)?.map((word) => word.toLowerCase()));
}

// A function's first line is that of its brace, under any number of parameters.
const longestHead = 12;

/** Whether it is declared `void`. */
export function returnsNothing(lines: string[], { name, line }: SourceFunction): boolean {
  const head = lines.slice(Math.max(0, line - longestHead), line).join(' ');
  const at = head.lastIndexOf(`${unqualified(name)}(`);
  return at > 0 && /\bvoid\s+(\w+(<[^()]*>)?::\s*)*$/.test(head.slice(0, at));
}

const assertion = /^\s*\w*assert\s*\(/;
// SE.forgetLoop(L), FAM->invalidate(F, PA)
const invalidation = /(\.|->)(forget|invalidate)\w*\(/;

export const sourceText: EvidenceSource = {
  stage: "Reading the compiler's source",
  async gather({ focus: { stage, judge }, observations, read }) {
    const wanted = [...wordsIn(`${stage.component.ir.keywords?.(stage.input) ?? ''} ${judge.crash?.signature ?? ''}`)];
    const { locations, layers, differences = [] } = observations;
    const sharedWords = new Map<SourceFunction, number>();
    const procedures = new Set<SourceFunction>();
    const assertions = new Uint8Array(locations.length);
    const invalidations = new Uint8Array(locations.length);
    locations.forEach(({ path, line, endLine, function: owner }, block) => {
      // Reading the rest would take most of the time, and it is no suspect.
      const lines = layers[block] && differences.some(({ blocks }) => blocks[block]) ? read(path) : undefined;
      if (!lines) return;
      const has = (pattern: RegExp) => Number(lines.slice(line - 1, endLine).some((text) => pattern.test(text)));
      assertions[block] = has(assertion);
      invalidations[block] = has(invalidation);
      if (sharedWords.has(owner)) return;
      if (returnsNothing(lines, owner)) procedures.add(owner);
      const own = wordsIn(lines.slice(owner.line - 1, owner.endLine).join(' '));
      // `visitSelect` runs for any input that has a select, and rarity has counted that already.
      const named = wordsIn(unqualified(owner.name));
      sharedWords.set(owner, wanted.filter((word) => own.has(word) && !named.has(word)).length);
    });
    observations.source = { sharedWords, procedures, assertions, invalidations };
  },
};
