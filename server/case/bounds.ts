import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { FaultlineError } from '../protocol/errors';
import type { Host } from '../protocol/operations';

/** Unlike the plain `realpathSync`, this follows a link before the `..` that comes after it, as the system does. */
const realPath = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));

export function liesIn(folders: readonly string[], path: string): boolean {
  const real = realPath(path) + sep;
  return folders.some((folder) => real.startsWith(realPath(folder).replace(/\/?$/, sep)));
}

/** Refuses a path that leads out of a model's bounds, and out of `others`. The user has no bounds. */
export function requireReadable(path: string, { bounds }: Host, others: readonly string[] = []): void {
  if (!bounds || liesIn([...bounds.folders, ...others], path)) return;
  const rule = "A model may read only the workspace and the toolchain's source.";
  throw new FaultlineError('bad-input', `Refusing to read ${path.slice(0, 300)}. ${rule} Give the text itself.`);
}
