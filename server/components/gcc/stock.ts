// Finds the GCCs that are installed on the system.
import type { Runner } from '../../base/process/runner';
import { programsNamed, versionText } from '../../toolchain/programs';
import type { Toolchain } from '../../toolchain/types';

/** One toolchain for each major version of GCC on PATH. The one that plain `gcc` runs comes first. */
export async function stockGccs(runner: Runner): Promise<Toolchain[]> {
  const found = new Map<string, Toolchain>();
  for (const path of programsNamed('gcc')) {
    // "gcc (Debian 12.2.0-14) 12.2.0". A clang that goes by this name prints something else.
    const version = /^\S+ \(.*\) (\d+\.[\d.]+)/.exec(await versionText(path, runner))?.[1];
    const id = `stock-gcc-${version?.split('.')[0]}`;
    if (!version || found.has(id)) continue;
    const tools = { gcc: { path, assertions: false } };
    found.set(id, { id, family: 'gcc', default: false, libraries: [], version, tools, notes: [] });
  }
  return [...found.values()];
}
