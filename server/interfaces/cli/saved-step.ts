// Saves the code around the guilty step, with a script that replays it.
import { uniq } from 'lodash-es';
import { join, resolve } from 'node:path';
import type { Report } from '../../base/protocol/report';
import { cacheDirectory, sha256, writeAtomically } from '../../base/storage/cache';
import { newestFirst, pathsIn, removeTree } from '../../base/storage/files';
import { joinWords } from '../../base/text/shell-words';

export type SavedStep = NonNullable<Awaited<ReturnType<typeof saveStep>>>;

const keptFolders = 50;

/** Writes the code around the guilty step into the user's folder, or else into the cache. */
export async function saveStep(
  { explanation, toolchain, project, reproducer, command: given }: Report,
  chosen?: string,
) {
  if (!explanation) return undefined;
  const { before, after, extension = '.txt', replay } = explanation;
  const steps = join(cacheDirectory(), 'steps');
  const folder = chosen ? resolve(chosen) : join(steps, sha256(JSON.stringify([before, after, replay])).slice(0, 8));
  const isWhole = replay?.output !== undefined;
  const files = {
    [`before${extension}`]: isWhole ? replay.input : before,
    [`after${extension}`]: replay?.output ?? after,
  };
  // Replays the step. `replay.sh` holds it too.
  let command: string | undefined;
  if (replay) {
    const input = `${isWhole ? 'before' : 'input'}${replay.extension}`;
    const words = ['faultline', 'run', '--toolchain', toolchain.id, replay.compiler, ...replay.args];
    command = joinWords([...words, join(folder, input)]);
    Object.assign(files, { [input]: replay.input, 'replay.sh': `${command} "$@"\n` });
  }
  explanation.transforms?.forEach((transform, index) => {
    const name = `${String(index + 1).padStart(2, '0')}-${transform.function.replace(/\W+/g, '-')}`;
    files[`transforms/${name}.before.txt`] = transform.before;
    if (transform.after !== undefined) files[`transforms/${name}.after.txt`] = transform.after;
  });
  if (project?.standsAlone) {
    const runLine = `${reproducer.language === 'll' ? ';' : '//'} RUN: ${joinWords([given.compiler, ...given.args])} %s`;
    files[`reproducer.${reproducer.language}`] = `${runLine}\n${reproducer.text}`;
  }
  for (const [name, text] of Object.entries(files)) await writeAtomically(join(folder, name), text);
  if (!chosen) for (const old of newestFirst(pathsIn(steps)).slice(keptFolders)) await removeTree(old);
  return { folder, names: uniq(Object.keys(files).map((name) => name.replace(/\/.*/, '/'))), command };
}
