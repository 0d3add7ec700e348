import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FaultlineError } from '../../../base/diagnostics/errors';
import { hostTarget } from '../../../base/process/host-target';
import type { PrepareRequest } from '../../../base/protocol/operations';

/** A part of LLVM that can be instrumented on its own. */
export interface Library {
  name: string;
  /** Relative to the source root. Its subfolders belong to it. */
  folder: string;
  part: 'middle-end' | 'back-end';
}

const lib = 'llvm/lib';

export function librariesOf(sourceRoot: string): Library[] {
  const library = (part: Library['part']) => (folder: string) => ({ name: folder.split('/').pop()!, folder, part });
  const subfolders = (folder: string) =>
    existsSync(join(sourceRoot, folder))
      ? readdirSync(join(sourceRoot, folder)).map((name) => `${folder}/${name}`)
      : [];
  return [
    ...[`${lib}/IR`, `${lib}/Analysis`, ...subfolders(`${lib}/Transforms`).sort()].map(library('middle-end')),
    ...[`${lib}/CodeGen`, ...subfolders(`${lib}/Target`).sort()].map(library('back-end')),
  ].filter(({ folder }) => existsSync(join(sourceRoot, folder, 'CMakeLists.txt')));
}

/** The libraries that the request names, and those prepared before, in the order of `available`. */
export function chooseLibraries(
  { libraries, backend }: Pick<PrepareRequest, 'libraries' | 'backend'>,
  prepared: readonly string[],
  available: readonly Library[],
  sourceRoot: string,
): Library[] {
  const named = (name: string, among: readonly Library[], noun: string) => {
    const wanted = name.trim().toLowerCase().replace(/\/$/, '');
    const found = among.filter((library) => spellingsOf(library, sourceRoot).includes(wanted));
    if (found.length) return found;
    const choices = among.map((library) => library.name).join(', ') || 'none in this build';
    throw new FaultlineError('bad-input', `There is no ${noun} "${name}". The choices are: ${choices}.`);
  };
  const targets = available.filter(({ folder }) => folder.startsWith(`${lib}/Target/`));
  const chosen = new Set([
    ...available.filter(({ name }) => prepared.includes(name)),
    ...(libraries?.length
      ? libraries.flatMap((name) => named(name, available, 'library'))
      : available.filter(({ part }) => part === 'middle-end')),
    ...(backend ? (backend.length ? backend : [hostTarget]).flatMap((name) => named(name, targets, 'target')) : []),
    ...(backend ? named('CodeGen', available, 'library') : []),
  ]);
  return available.filter((library) => chosen.has(library));
}

/** `scalar`, `transforms/scalar`, `llvm/lib/transforms/scalar`, `transforms`, `llvmscalaropts` and `scalaropts`. */
function spellingsOf({ name, folder }: Library, sourceRoot: string): string[] {
  const underLib = folder.slice(lib.length + 1);
  const cmake = readFileSync(join(sourceRoot, folder, 'CMakeLists.txt'), 'utf8');
  const target = /add_llvm_(?:component_library|library|target)\(\s*(?:LLVM)?(\w+)/.exec(cmake)?.[1];
  return [
    ...[name, underLib, `lib/${underLib}`, folder],
    ...(underLib.startsWith('Transforms/') ? ['Transforms'] : []),
    ...(target ? [target, `LLVM${target}`] : []),
  ].map((spelling) => spelling.toLowerCase());
}

/** Whether a source file is worth ranking. Containers and support code run everywhere, and explain nothing. */
export function isRanked(path: string): boolean {
  return /^llvm\/(lib|include\/llvm)\//.test(path) && !/^llvm\/(lib|include\/llvm)\/(ADT|Support)\//.test(path);
}
