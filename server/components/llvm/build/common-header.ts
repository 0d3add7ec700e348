import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { walk, writeIfChanged } from '../../../toolchain/build/files';
import { commonCasts } from './common-casts';
import type { Library } from './libraries';
import type { RecipeContext } from './recipe';

/** A header that this share of the files includes is cheaper to parse once for all. */
const popularShare = 0.045;
const fewestUsers = 3;

/** The public headers that many of these source texts include. */
export function popularHeaders(texts: readonly string[]): string[] {
  const users = new Map<string, number>();
  for (const text of texts) {
    for (const [, header] of text.matchAll(/^#include "(llvm\/(?!Config\/)[^"]+\.h)"/gm)) {
      users.set(header!, (users.get(header!) ?? 0) + 1);
    }
  }
  const threshold = Math.max(fewestUsers, texts.length * popularShare);
  return [...users].flatMap(([header, count]) => (count >= threshold ? [header] : [])).sort();
}

/**
 * The header to precompile for one part of LLVM. It does not depend on which libraries are chosen, and is kept as long
 * as its headers exist, because a change to it recompiles every file.
 */
export async function commonHeader(part: Library['part'], { recipe, directory }: RecipeContext): Promise<string> {
  const path = join(directory, 'generated', `${part}.h`);
  const exists = (header: string) => existsSync(join(recipe.sourceRoot, 'llvm/include', header));
  const kept = existsSync(path) ? [...readFileSync(path, 'utf8').matchAll(/"(.+)"/g)].map((match) => match[1]!) : [];
  const readSources = () =>
    recipe.libraries
      .filter((library) => library.part === part && !library.folder.includes('/Target/'))
      .flatMap(({ folder }) => walk(recipe.sourceRoot, folder).files.filter((file) => file.endsWith('.cpp')))
      .map((file) => readFileSync(join(recipe.sourceRoot, file), 'utf8'));
  const headers = (kept.length ? kept : popularHeaders(readSources())).filter(exists);
  return writeIfChanged(path, headers.map((header) => `#include "${header}"\n`).join('') + commonCasts(exists));
}
