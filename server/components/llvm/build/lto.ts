// Recognises objects that were built for link-time optimisation.
import { readFileSync } from 'node:fs';

/**
 * Objects that hold only IR would have all of LLVM optimised again at every link, by a linker of their own compiler.
 * `sample` is one object or archive of the build. Fat LTO objects hold machine code too, and link as usual.
 */
export function isLtoOnly(sample: string | undefined): boolean {
  if (!sample) return false;
  const bytes = readFileSync(sample);
  const isBitcode = bytes.includes('BC\xc0\xde', 'latin1') && !bytes.includes('\x7fELF', 'latin1');
  return isBitcode || bytes.includes('__gnu_lto_slim');
}
