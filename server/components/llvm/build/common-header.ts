// Chooses the headers to precompile.
import countBy from 'lodash-es/countBy';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readQuietly } from '../../../base/storage/files';
import { walk, writeIfChanged } from '../../../toolchain/build/files';
import type { ComponentSource } from '../../../toolchain/builder';
import { commonCasts } from './common-casts';
import { isTarget } from './libraries';
import type { RecipeContext } from './recipe';

/** A header that this share of the files includes is cheaper to parse once for all. */
const popularShare = 0.045;
const fewestUsers = 3;

/** The public headers that many of these source texts include. */
export function popularHeaders(texts: readonly string[], project = 'llvm'): string[] {
  const headersIn = (text: string) => [
    ...text.matchAll(new RegExp(`^#include "(${project}/(?!Config/)[^"]+\\.h)"`, 'gm')),
  ];
  const users = countBy(texts.flatMap(headersIn), ([, header]) => header);
  const threshold = Math.max(fewestUsers, texts.length * popularShare);
  return Object.keys(users)
    .filter((header) => users[header]! >= threshold)
    .sort();
}

/**
 * The header to precompile for one component. It does not depend on which libraries are chosen, and is kept as long
 * as its headers exist, because a change to it recompiles every file.
 */
export async function commonHeader(component: ComponentSource, { recipe, directory }: RecipeContext): Promise<string> {
  const path = join(directory, 'generated', `${component.name}.h`);
  const { option: project = 'llvm' } = component;
  const exists = (header: string) => existsSync(join(recipe.sourceRoot, project, 'include', header));
  const kept = [...readQuietly(path).matchAll(/"(.+)"/g)].map((match) => match[1]!);
  const readSources = () =>
    recipe.libraries
      .filter((library) => library.component === component && !isTarget(library) && !library.source)
      .flatMap(({ folder }) => walk(recipe.sourceRoot, folder).files.filter((file) => file.endsWith('.cpp')))
      .map((file) => readFileSync(join(recipe.sourceRoot, file), 'utf8'));
  const headers = (kept.length ? kept : popularHeaders(readSources(), project)).filter(exists);
  return writeIfChanged(path, headers.map((header) => `#include "${header}"\n`).join('') + commonCasts(exists));
}
