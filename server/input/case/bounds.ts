import { liesIn } from '../../base/process/sandbox/paths';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host } from '../../base/protocol/operations';

/** Refuses a path that leads out of a model's bounds, and out of `others`. The user has no bounds. */
export function requireReadable(path: string, { bounds }: Host, others: readonly string[] = []): void {
  if (!bounds || liesIn([...bounds.folders, ...others], path)) return;
  const rule = "A model may read only the workspace and the toolchain's source.";
  throw new FaultlineError('bad-input', `Refusing to read ${path.slice(0, 300)}. ${rule} Give the text itself.`);
}
