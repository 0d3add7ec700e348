import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../base/storage/cache';

/** The files and folders under `folder`, as sorted paths relative to `root`. Hidden ones, an editor's say, are left out. */
export function walk(root: string, folder: string): { files: string[]; folders: string[] } {
  const found = { files: [] as string[], folders: [] as string[] };
  const visit = (current: string) => {
    found.folders.push(current);
    for (const entry of readdirSync(join(root, current), { withFileTypes: true })) {
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) visit(`${current}/${entry.name}`);
      else found.files.push(`${current}/${entry.name}`);
    }
  };
  if (existsSync(join(root, folder))) visit(folder);
  found.files.sort();
  return found;
}

/** Leaves an equal file alone, so that nothing built from it looks out of date. Returns the path. */
export async function writeIfChanged(path: string, content: string | Buffer): Promise<string> {
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(content))) await writeAtomically(path, content);
  return path;
}
