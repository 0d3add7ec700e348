// Keeps the paths that a model names within the workspace.
import { errorOf } from '../../base/diagnostics/errors';
import { liesIn } from '../../base/process/sandbox/paths';
import type { Host } from '../../base/protocol/operations';

/** Refuses a path that leads out of a model's bounds, and out of `others`. The user has no bounds. */
export function requireReadable(path: string, { bounds }: Host, others: readonly string[] = []): void {
  if (!bounds || liesIn([...bounds.folders, ...others], path)) return;
  throw errorOf('path-out-of-bounds', { path: path.slice(0, 300) });
}
