// Lists and watches the sources that cc1 is built from.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { walk } from '../../../toolchain/build/files';
import { startWatch } from '../../../toolchain/build/freshness';
import { editsSincePrepare } from '../../../toolchain/build/snapshot';
import type { BuildContext, Manifest } from '../../../toolchain/builder';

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

export const gccEdits = ({ sourceRoot }: Manifest, context: BuildContext) =>
  editsSincePrepare(sourceRoot!, listSources(sourceRoot!), context);
