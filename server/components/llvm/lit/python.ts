// Finds the Python that runs the checkout's scripts.
import { findProgram } from '../../../base/process/find-program';
import type { Runner } from '../../../base/process/runner';

/** The interpreter itself, as the one on PATH may be a version manager's script, which needs the home folder. */
export async function findPython(runner: Runner): Promise<string | undefined> {
  const file = findProgram('python3');
  const args = ['-I', '-c', 'import sys; print(sys.executable)'];
  return file && (await runner.output({ file, args, isTrusted: true })).trim();
}
