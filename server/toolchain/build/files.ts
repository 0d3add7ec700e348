// Lists and writes the files and folders of a build.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Runner } from '../../base/process/runner';
import { writeAtomically } from '../../base/storage/cache';
import { removeTree } from '../../base/storage/files';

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

/** Has `fill` make a folder under another name, so that `target` appears only once it is complete. */
export async function makeFolder(target: string, fill: (partial: string) => Promise<unknown>): Promise<void> {
  const partial = `${target}.partial`;
  await removeTree(partial);
  await mkdir(partial, { recursive: true });
  try {
    await fill(partial);
    await removeTree(target);
    await rename(partial, target);
  } finally {
    await removeTree(partial);
  }
}

/** Unpacks what lies under a tarball's top folder. `selection` holds tar's options for choosing members. */
export function unpackTarball(tarball: string, selection: string[], target: string, runner: Runner): Promise<void> {
  const args = ['-xf', tarball, '--no-same-owner', '--strip-components=1', ...selection];
  return makeFolder(target, (cwd) => runner.output({ file: 'tar', args, cwd }));
}

/** Flags that have clang read each copy under the name of its original. `file` gets their description. */
export async function overlayFlags(copies: [original: string, copy: string][], file: string): Promise<string[]> {
  const roots = copies.map(([name, copy]) => ({ type: 'file', name, 'external-contents': copy }));
  const description = JSON.stringify({ version: 0, 'use-external-names': false, roots });
  return ['-ivfsoverlay', await writeIfChanged(file, description)];
}
