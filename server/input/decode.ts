// Reads an input file, and decodes its text.
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { errorOf, isMissing, messageOf } from '../base/diagnostics/errors';
import { limits } from './limits';

export async function readInputFile(path: string, limitBytes: number = limits.inputBytes): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    if (!isMissing(error)) throw errorOf('input-unreadable', { path, why: messageOf(error) });
    throw errorOf(path.includes('\uFFFD') ? 'input-name-not-utf8' : 'input-missing', { path });
  };
  const status = await stat(path).catch(refuse);
  if (status.isDirectory()) throw errorOf('input-is-folder', { path });
  if (!status.isFile()) throw errorOf('input-not-regular', { path });
  if (status.size > limitBytes) throw errorOf('input-too-large', { name: path, limit: limitBytes });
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

const byteOrderMarks: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };
const unmarkedUtf16 = /^(?:[\t-~]\0){4}|^(?:\0[\t-~]){4}/;

/**
 * The text, with line feeds, and the encoding that turns any part of it back into the file's own bytes. Latin-1 does
 * that for all that is not valid UTF-8. No compiler reads UTF-16, so a file with its byte order mark becomes UTF-8.
 */
export function decode(bytes: Buffer, name: string) {
  if (isCompressed(bytes)) throw errorOf('input-compressed', { name });
  const marked = byteOrderMarks[bytes.toString('hex', 0, 2)];
  const encoding = marked || isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = marked ? new TextDecoder(marked).decode(bytes) : bytes.toString(encoding);
  if (!marked && unmarkedUtf16.test(text)) throw errorOf('input-unmarked-utf16', { name });
  // A fuzzer's C may hold a stray NUL, but no text starts with one.
  if (text.slice(0, 32).includes('\0')) throw errorOf('input-binary', { name });
  return { text: normalizeText(text), encoding } as const;
}

export const decodeText = (bytes: Buffer, name: string) => decode(bytes, name).text;

export function normalizeText(text: string): string {
  return (
    (text.endsWith('\x1a') ? text.slice(0, -1) : text)
      .replace(/^(\uFEFF|\xEF\xBB\xBF)+/, '')
      .replace(/\r\r?\n?/g, (ending) => (ending === '\r\r' ? '\n\n' : '\n'))
      // Web pages space with no-break spaces. After a quote, one may be the program's own data.
      .replace(/^[^\n"'\u00a0]*\u00a0[^\n"']*/gm, (code) => code.replaceAll('\u00a0', ' '))
  );
}
