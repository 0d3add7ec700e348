import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Digests } from '../../../toolchain/build/digests';
import { walk } from '../../../toolchain/build/files';
import { editsSinceBaseline, saveBaseline, takeSnapshot, type Snapshot } from '../../../toolchain/build/snapshot';
import { startWatch } from '../../../toolchain/build/watch';
import type { BuildContext, Edits, Manifest } from '../../../toolchain/builder';

const otherFolders = ['testsuite', 'doc', 'po'];
const sourceName = /^[^.].*\.(cc?|h|def|inc|md|pd|opt|awk|in)$/;

/** What cc1 is built from, relative to the source root. */
export function listSources(sourceRoot: string): string[] {
  const gcc = join(sourceRoot, 'gcc');
  const top = existsSync(gcc) ? readdirSync(gcc, { withFileTypes: true }) : [];
  const isOtherLanguage = (name: string) => name !== 'c' && existsSync(join(gcc, name, 'config-lang.in'));
  const folders = top
    .filter((entry) => entry.isDirectory() && !otherFolders.includes(entry.name) && !isOtherLanguage(entry.name))
    .map(({ name }) => `gcc/${name}`);
  return [
    ...top.filter(({ name }) => sourceName.test(name)).map(({ name }) => `gcc/${name}`),
    ...[...folders, 'include', 'libcpp'].flatMap((folder) =>
      walk(sourceRoot, folder).files.filter((path) => sourceName.test(path)),
    ),
  ];
}

export function watchSources(sourceRoot: string, others: readonly string[], { directory }: BuildContext) {
  return startWatch([...listSources(sourceRoot).map((path) => join(sourceRoot, path)), ...others], directory);
}

async function snapshotOf(sourceRoot: string, { directory }: BuildContext): Promise<Snapshot> {
  const digests = new Digests(join(directory, 'digests.json'));
  const snapshot = takeSnapshot(sourceRoot, listSources(sourceRoot), digests);
  await digests.save();
  return snapshot;
}

/** From now on, edits are told from the sources as they are. */
export async function markBaseline(sourceRoot: string, context: BuildContext): Promise<void> {
  await saveBaseline(sourceRoot, await snapshotOf(sourceRoot, context), context);
}

export async function gccEdits({ sourceRoot }: Manifest, context: BuildContext): Promise<Edits> {
  return editsSinceBaseline(sourceRoot!, await snapshotOf(sourceRoot!, context), context);
}
