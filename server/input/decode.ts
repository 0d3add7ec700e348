import { readFile, stat } from 'node:fs/promises';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { FaultlineError, messageOf } from '../base/diagnostics/errors';
import { limits, tooLarge } from './limits';

export const reduceFirst = 'Reduce it first, with llvm-reduce or cvise.';

export async function readInputFile(path: string, limitBytes: number = limits.inputBytes): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const absent = path.includes('\uFFFD')
      ? 'its name is not UTF-8. Rename it.'
      : 'there is no such file. Check the path.';
    const why = missing ? absent : messageOf(error);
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

/** By gzip, zip, xz, zstd, bzip2 or 7-Zip. */
export function isCompressed(bytes: Buffer): boolean {
  return /^(1f8b|504b0304|fd377a58|28b52ffd|425a683.3141|377abcaf)/.test(bytes.toString('hex', 0, 6));
}

export function isTar(bytes: Buffer): boolean {
  return bytes.toString('latin1', 257, 262) === 'ustar' && bytes.subarray(0, 257).includes(0);
}

export interface Decoded {
  /** With line feeds. */
  text: string;
  /** Turns a part of the text back into the file's own bytes. No compiler reads UTF-16, so that gives UTF-8. */
  encoding: 'utf8' | 'latin1';
}

/** Latin-1 stands for every other encoding, since it gives each byte back as it was. */
const detection = {
  includeEncodings: ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'latin-1'],
  noMatchEncoding: 'latin-1',
  maxBytes: limits.inputBytes,
};

export function decodeText(bytes: Buffer, name: string): string {
  return decode(bytes, name).text;
}

export function decode(bytes: Buffer, name: string): Decoded {
  if (isCompressed(bytes)) {
    throw new FaultlineError('bad-input', `${name} is a compressed archive. Unpack it, and isolate the file inside.`);
  }
  const encoding = chardet.detect(bytes, detection).encoding;
  const text = iconv.decode(bytes, encoding ?? 'latin1');
  // A fuzzer's C may hold a stray NUL, but no text starts with one.
  if (text.slice(0, 32).includes('\0')) {
    throw new FaultlineError('bad-input', `${name} is neither text nor LLVM bitcode. Give the source or the IR.`);
  }
  return { text: normalizeText(text), encoding: /^utf/i.test(encoding ?? '') ? 'utf8' : 'latin1' };
}

export function normalizeText(text: string): string {
  return (
    (text.endsWith('\x1a') ? text.slice(0, -1) : text)
      .replace(/^(\uFEFF|\xEF\xBB\xBF)+/, '')
      .replace(/\r\r?\n?/g, (ending) => (ending === '\r\r' ? '\n\n' : '\n'))
      // Web pages space with no-break spaces. After a quote, one may be the program's own data.
      .replace(/^[^\n"'\u00a0]*\u00a0[^\n"']*/gm, (code) => code.replaceAll('\u00a0', ' '))
  );
}
