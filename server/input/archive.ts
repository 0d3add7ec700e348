// Unpacks zip, tar and gzip archives in memory.
import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { parseTar } from 'nanotar';
import { errorOf, FaultlineError, messageOf } from '../base/diagnostics/errors';
import { isCompressed, isTar } from './decode';
import { limits } from './limits';

/** The files in a zip, tar or gzip archive, by name. They stay in memory, and archives within are left out. */
export function unpack(name: string, bytes: Buffer) {
  let members;
  try {
    members = membersOf(name, bytes);
  } catch (error) {
    if (error instanceof FaultlineError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLargeUnpacked(name);
    throw errorOf('archive-damaged', { name, why: messageOf(error) });
  }
  // macOS adds a hidden companion to each file.
  const files = members.filter(({ path, content }) => !/(^|\/)(\.[^./]|__MACOSX)/.test(path) && content.length > 0);
  if (files.length > limits.archiveMembers) {
    throw errorOf('archive-too-many-files', { name, limit: limits.archiveMembers });
  }
  return files
    .filter(({ content }) => !isCompressed(content) && !isTar(content))
    .sort((a, b) => a.path.localeCompare(b.path, 'en'));
}

function membersOf(name: string, bytes: Buffer): { path: string; content: Buffer }[] {
  if (bytes.toString('latin1', 0, 2) === 'PK' && !isTar(bytes)) {
    let total = 0;
    const filter = ({ originalSize }: { originalSize: number }) => {
      if ((total += originalSize) > limits.inputBytes) throw tooLargeUnpacked(name);
      return true;
    };
    return Object.entries(unzipSync(bytes, { filter })).map(([path, data]) => ({ path, content: Buffer.from(data) }));
  }
  const plain = bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: limits.inputBytes }) : bytes;
  if (isCompressed(plain)) throw errorOf('archive-unknown-format', { name });
  if (!isTar(plain)) return [{ path: name.replace(/\.gz(\.txt)?$/i, ''), content: plain }];
  // nanotar reads from the start of the underlying memory, which small buffers share.
  return parseTar(new Uint8Array(plain)).flatMap(({ name: path, type, data }) =>
    type === 'file' && data ? [{ path: path.replace(/^\.\//, ''), content: Buffer.from(data) }] : [],
  );
}

const tooLargeUnpacked = (name: string) => errorOf('archive-too-large', { name, limit: limits.inputBytes });
