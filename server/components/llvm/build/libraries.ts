// Lists the libraries that can be instrumented, and chooses among them.
import { difference } from 'lodash-es';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { hostTarget } from '../../../base/process/host-target';
import type { PrepareRequest } from '../../../base/protocol/operations';
import { listQuietly } from '../../../base/storage/files';
import { walk } from '../../../toolchain/build/files';
import type { Components, ComponentSource } from '../../../toolchain/builder';

/** A part of LLVM that can be instrumented on its own. */
export interface Library {
  name: string;
  /** Relative to the source root. Its subfolders belong to it. */
  folder: string;
  /** Present where it is only this file of the folder. That is then its name too. */
  source?: string;
  component: ComponentSource;
}

export const isWithin = (folder: string, path: string) => path.startsWith(`${folder}/`);

export const isTarget = ({ folder }: Library) => isWithin('llvm/lib/Target', folder);

export const primaryOf = (components: Components) => components.find(({ isPrimary }) => isPrimary)!;

const libraryName = ({ option = '' }: ComponentSource, folder: string) => option + basename(folder);

/** The components that every toolchain has, and those that were asked for, by their option or by one of their libraries. */
export function chosenComponents(all: Components, options: readonly string[] = [], libraries: readonly string[] = []) {
  const usual = all
    .filter(({ option }) => !option)
    .flatMap(({ libraryFolders }) => libraryFolders.map((it) => basename(it)));
  const choices = all.flatMap(({ option }) => option ?? []);
  const unknown = options.find((option) => !choices.includes(option));
  if (unknown) throw errorOf('library-unknown', { noun: 'component', name: unknown, choices });
  const isNamed = (component: ComponentSource) =>
    libraries.some((given) => component.onDemandFolders?.some((folder) => isWithin(folder, given))) ||
    component.libraryFolders
      .flatMap((folder) => [folder, libraryName(component, folder), ...difference([basename(folder)], usual)])
      .some((name) => libraries.some((given) => given.trim().toLowerCase() === name.toLowerCase()));
  return all.filter((component) => !component.option || options.includes(component.option) || isNamed(component));
}

export function librariesOf(sourceRoot: string, components: Components): Library[] {
  const expand = (pattern: string) => {
    const parent = dirname(pattern);
    if (!pattern.endsWith('/*')) return pattern;
    const names = listQuietly(join(sourceRoot, parent)).sort();
    return names.map((name) => `${parent}/${name}`);
  };
  return components.flatMap((component): Library[] => [
    ...component.libraryFolders
      .flatMap(expand)
      .filter((folder) => existsSync(join(sourceRoot, folder, 'CMakeLists.txt')))
      .map((folder) => ({ name: libraryName(component, folder), folder, component })),
    ...onDemandSources(sourceRoot, component).map((source) => ({
      name: source,
      folder: dirname(source),
      source,
      component,
    })),
  ]);
}

export const onDemandSources = (sourceRoot: string, { onDemandFolders = [] }: ComponentSource) =>
  onDemandFolders.flatMap((folder) =>
    walk(sourceRoot, folder)
      .files.filter((file) => file.endsWith('.cpp'))
      .sort(),
  );

export const holds = (library: Library, source: string) =>
  library.source ? library.source === source : isWithin(library.folder, source);

/** The libraries that the request names, and those prepared before, in the order of `available`. */
export function chooseLibraries(
  {
    libraries,
    backend,
    onDemand,
    components = [],
  }: Pick<PrepareRequest, 'libraries' | 'backend' | 'onDemand' | 'components'>,
  prepared: readonly string[],
  available: readonly Library[],
  sourceRoot: string,
): Library[] {
  const named = (name: string, among: readonly Library[], noun: string) => {
    const wanted = name.trim().toLowerCase().replace(/\/$/, '');
    const found = among.filter((library) => spellingsOf(library, sourceRoot).includes(wanted));
    // Both LLVM and clang have a CodeGen.
    const preferred = found.filter(({ component: { option } }) =>
      option ? components.includes(option) : !components.length,
    );
    if (found.length) return preferred.length ? preferred : found;
    throw errorOf('library-unknown', {
      noun,
      name,
      choices: among.flatMap(({ name, source }) => (source ? [] : name)),
    });
  };
  const targets = available.filter(isTarget);
  const isWhole = ({ isPrimary, option = '' }: ComponentSource) =>
    components.length ? components.includes(option) : isPrimary;
  const chosen = new Set([
    ...available.filter(({ name }) => prepared.includes(name)),
    ...(libraries?.length
      ? libraries.flatMap((name) => named(name, available, 'library'))
      : available.filter(({ component, source }) => isWhole(component) && !onDemand && !source)),
    ...(backend ? (backend.length ? backend : [hostTarget]).flatMap((name) => named(name, targets, 'target')) : []),
    ...(backend ? named('llvm/lib/CodeGen', available, 'library') : []),
  ]);
  // Such a file is mostly reached through the rest of its component.
  const inPart = new Set([...chosen].flatMap(({ source, component }) => (source && !onDemand ? component : [])));
  const isAdded = ({ source, component }: Library) =>
    !source && inPart.has(component) && components.includes(component.option!);
  return available.filter((library) => chosen.has(library) || isAdded(library));
}

/** `scalar`, `transforms/scalar`, `llvm/lib/transforms/scalar`, `transforms`, `llvmscalaropts` and `scalaropts`. */
function spellingsOf({ name, folder, source }: Library, sourceRoot: string): string[] {
  const underLib = folder.replace(/^.*?\/lib\//, '');
  const [kind, part = kind] = underLib.split('/');
  if (source) return [name, folder, underLib, `${kind}/${part}`, part!].map((it) => it.toLowerCase());
  const cmake = readFileSync(join(sourceRoot, folder, 'CMakeLists.txt'), 'utf8');
  const target = /add_llvm_(?:component_library|library|target)\(\s*(?:LLVM)?(\w+)/.exec(cmake)?.[1];
  return [
    ...[name, underLib, `lib/${underLib}`, folder],
    ...(underLib.startsWith('Transforms/') ? ['Transforms'] : []),
    ...(target ? [target, `LLVM${target}`] : []),
  ].map((spelling) => spelling.toLowerCase());
}

/** Whether a source file is worth ranking. Containers and support code run everywhere, and explain nothing. */
export function isRanked(path: string, components: Components): boolean {
  const isInLibraries = ({ sourceFolders, toolFolder }: ComponentSource) =>
    sourceFolders.some((folder) => folder !== toolFolder && isWithin(folder, path));
  return components.some(isInLibraries) && !/^llvm\/(include\/llvm-c|(lib|include\/llvm)\/(ADT|Support))\//.test(path);
}

/** The checkout's top folder that a source lies in. A generated one counts as LLVM's. */
export const projectOf = (source: string) => /^\w+(?=\/)/.exec(source)?.[0] ?? 'llvm';
