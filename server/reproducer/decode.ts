import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { FaultlineError, messageOf } from '../protocol/errors';
import { limits, tooLarge } from './limits';

export const reduceFirst = 'Reduce it first, with llvm-reduce or cvise.';

export async function readInputFile(path: string, limitBytes: number = limits.inputBytes): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const why = missing ? 'there is no such file. Check the path.' : messageOf(error);
    throw new FaultlineError('bad-input', `Cannot read ${path}: ${why}`);
  };
  const status = await stat(path).catch(refuse);
  if (status.isDirectory()) {
    throw new FaultlineError('bad-input', `${path} is a folder. Name one file in it, or use "faultline batch".`);
  }
  if (!status.isFile()) throw new FaultlineError('bad-input', `${path} is not a regular file. Save it to one first.`);
  if (status.size > limitBytes) throw tooLarge(path, limitBytes, reduceFirst);
  return readFile(path).catch(refuse);
}

export function isBitcode(bytes: Buffer): boolean {
  // Plain, or in the wrapper that Apple targets use.
  return ['4243c0de', 'dec0170b'].includes(bytes.toString('hex', 0, 4));
}

/** The text of a file in any usual encoding, with line feeds. */
export function decodeText(bytes: Buffer, name: string): string {
  if (/^(1f8b|504b0304|fd377a58|28b52ffd)/.test(bytes.toString('hex', 0, 4))) {
    throw new FaultlineError('bad-input', `${name} is a compressed archive. Unpack it, and isolate the file inside.`);
  }
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  // A fuzzer's C may hold a stray NUL, but no text starts with one.
  if (text.slice(0, 32).includes('\0')) {
    throw new FaultlineError('bad-input', `${name} is neither text nor LLVM bitcode. Give the source or the IR.`);
  }
  return normalizeText(text);
}

export function normalizeText(text: string): string {
  return (
    (text.endsWith('\x1a') ? text.slice(0, -1) : text)
      .replace(/^\uFEFF+/, '')
      .replace(/\r\r?\n?/g, (ending) => (ending === '\r\r' ? '\n\n' : '\n'))
      // Web pages indent with no-break spaces.
      .replace(/^[ \u00a0]+/gm, (indent) => ' '.repeat(indent.length))
  );
}

function encodingOf(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'fffe') return 'utf-16le';
  if (mark === 'feff') return 'utf-16be';
  // Without a mark, UTF-16 shows in the zero half of each ASCII character.
  const start = bytes.subarray(0, 256);
  const zeros = (parity: number) => start.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (zeros(1) > start.length / 4) return 'utf-16le';
  if (zeros(0) > start.length / 4) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}
