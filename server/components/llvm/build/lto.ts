import { readFileSync } from 'node:fs';
import { FaultlineError } from '../../../base/diagnostics/errors';

/**
 * Objects that hold only IR would have all of LLVM optimised again at every link, by a linker of their own compiler.
 * `sample` is one object or archive of the build. Fat LTO objects hold machine code too, and link as usual.
 */
export function refuseLtoOnly(sample: string | undefined, owner: string, wayOut: string): void {
  if (!sample) return;
  const bytes = readFileSync(sample);
  const isBitcode = bytes.includes('BC\xc0\xde', 'latin1') && !bytes.includes('\x7fELF', 'latin1');
  if (!isBitcode && !bytes.includes('__gnu_lto_slim')) return;
  throw new FaultlineError('bad-input', `${owner} is an LTO build, whose objects hold no machine code. ${wayOut}`);
}
