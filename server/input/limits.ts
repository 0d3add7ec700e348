// The limits on the size of an input.
import { errorOf } from '../base/diagnostics/errors';

export const limits = {
  inputBytes: 32 << 20,
  /** Of an issue or a transcript, which costs more to search than a source file. */
  proseBytes: 2 << 20,
  commandCharacters: 128 << 10,
  /** Of brackets in one flag, as in `function(loop(licm))`. */
  flagNesting: 64,
  commands: 256,
  candidates: 256,
  archiveMembers: 256,
  /** Of a chain of compilers. */
  stages: 16,
} as const;

export function checkNesting(flag: string): void {
  let depth = 0;
  for (const character of flag) {
    if (character === ')' || character === '>') depth = Math.max(0, depth - 1);
    else if ((character === '(' || character === '<') && ++depth > limits.flagNesting) {
      throw errorOf('flag-nests-too-deep', { flag: flag.slice(0, 40), limit: limits.flagNesting }).offering(
        'edit-command',
      );
    }
  }
}
