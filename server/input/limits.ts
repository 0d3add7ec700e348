import { FaultlineError } from '../base/diagnostics/errors';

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

export function tooLarge(name: string, limitBytes: number, wayOut: string): FaultlineError {
  return new FaultlineError('bad-input', `${name} is larger than the limit of ${limitBytes >> 20} MB. ${wayOut}`);
}

export function checkNesting(flag: string): void {
  let depth = 0;
  for (const character of flag) {
    if (character === ')' || character === '>') depth = Math.max(0, depth - 1);
    else if ((character === '(' || character === '<') && ++depth > limits.flagNesting) {
      throw new FaultlineError(
        'bad-input',
        `The flag ${flag.slice(0, 40)}… nests brackets more than ${limits.flagNesting} deep. Flatten it.`,
        'edit-command',
      );
    }
  }
}
