// Saves the code around the guilty step, with a script that replays it.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Report } from '../../base/protocol/report';
import { cacheDirectory, sha256, writeAtomically } from '../../base/storage/cache';
import { joinWords } from '../../base/text/shell-words';

export interface SavedStep {
  folder: string;
  names: string[];
  /** Replays the step. `replay.sh` holds it too. */
  command?: string;
}

const keptFolders = 50;

/** Writes the code around the guilty step into the user's folder, or else into the cache. */
export async function saveStep({ explanation, toolchain }: Report, chosen?: string): Promise<SavedStep | undefined> {
  if (!explanation) return undefined;
  const { before, after, extension = '.txt', replay } = explanation;
  const steps = join(cacheDirectory(), 'steps');
  const folder = chosen ? resolve(chosen) : join(steps, sha256(JSON.stringify([before, after, replay])).slice(0, 8));
  const isWhole = replay?.output !== undefined;
  const files = {
    [`before${extension}`]: isWhole ? replay.input : before,
    [`after${extension}`]: replay?.output ?? after,
  };
  let command: string | undefined;
  if (replay) {
    const input = `${isWhole ? 'before' : 'input'}${replay.extension}`;
    const words = ['faultline', 'run', '--toolchain', toolchain.id, replay.compiler, ...replay.args];
    command = joinWords([...words, join(folder, input)]);
    Object.assign(files, { [input]: replay.input, 'replay.sh': `${command} "$@"\n` });
  }
  for (const [name, text] of Object.entries(files)) await writeAtomically(join(folder, name), text);
  if (!chosen) removeOldest(steps);
  return { folder, names: Object.keys(files), command };
}

function removeOldest(steps: string): void {
  const age = (folder: string) => -(statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const folders = readdirSync(steps).map((name) => join(steps, name));
  for (const folder of folders.sort((a, b) => age(a) - age(b)).slice(keptFolders)) {
    rmSync(folder, { recursive: true, force: true });
  }
}
