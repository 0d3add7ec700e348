// Finds the reproducers in a folder, and assigns them to shards.
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorOf, messageOf } from '../../base/diagnostics/errors';
import type { Shard } from '../../base/protocol/operations';
import { sha256 } from '../../base/storage/cache';
import { extensionOf, languageOfName } from '../../input/language';

/** Fuzzers such as AFL give their files no extension. */
const otherInputs = new Set(['', 'md', 'json', 'jsonl', 'sh', 'out']);

/** The reproducers under a folder, as sorted relative paths. Hidden files and the results folder are left out. */
export async function findReproducers(directory: string, resultsDirectory: string): Promise<string[]> {
  const excluded = await realpath(resultsDirectory).catch(() => undefined);
  const found: string[] = [];
  const visit = async (folder: string) => {
    const path = join(directory, folder);
    if (folder && (await realpath(path)) === excluded) return;
    const entries = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'));
    const stem = (name: string) => name.replace(/\.[^.]+(\.txt)?$/i, '');
    const sources = new Set(entries.filter(({ name }) => languageOfName(name)).map(({ name }) => stem(name)));
    for (const entry of entries) {
      const relative = folder ? `${folder}/${entry.name}` : entry.name;
      const extension = extensionOf(entry.name);
      // A crash script is read together with its source.
      const isCompanion = extension === 'sh' && sources.has(stem(entry.name));
      const isInput = languageOfName(entry.name) || (otherInputs.has(extension) && !isCompanion);
      const status = await stat(join(directory, relative)).catch(() => undefined);
      // What cannot be opened is listed too, so that the summary says why.
      if (entry.isDirectory() && status) await visit(relative);
      else if (status ? isInput && status.isFile() : isInput || entry.isDirectory()) found.push(relative);
    }
  };
  await visit('').catch((error: unknown) => {
    throw errorOf('batch-unlistable', { directory, cause: messageOf(error) });
  });
  return found.sort();
}

/** A file's shard depends on its path alone, so it holds while a fuzzer adds others. */
export function isInShard(path: string, { index, count }: Shard): boolean {
  return Number.parseInt(sha256(path).slice(0, 8), 16) % count === index - 1;
}
