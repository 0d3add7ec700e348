// Compares a checkout with the release that is installed.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diagnostic } from '../../../../base/diagnostics';
import { errorOf } from '../../../../base/diagnostics/errors';
import { succeeded } from '../../../../base/process/runner';
import { readJson, sha256, writeJson } from '../../../../base/storage/cache';
import { readQuietly } from '../../../../base/storage/files';
import { walk } from '../../../../toolchain/build/files';
import { includersOf } from '../../../../toolchain/build/includers';
import { differences, type Snapshot } from '../../../../toolchain/build/snapshot';
import type { BuildContext } from '../../../../toolchain/builder';
import { revParse } from '../../../../toolchain/programs';
import { projectOf } from '../libraries';
import type { RecipeContext } from '../recipe';
import { feedsGenerator, foldersOf, isSource } from '../sources';
import { findInstallations, type Installation } from './installation';

/** More than this many changed headers are another commit, and not a packager's patches. */
const mostPatchedHeaders = 10;

/** `21.1.8`, from where LLVM 19 and later keep it, or else from where earlier ones do. */
function sourceVersion(sourceRoot: string): string | undefined {
  const files = ['cmake/Modules/LLVMVersion.cmake', 'llvm/CMakeLists.txt'].map((file) => join(sourceRoot, file));
  const text = files.map((file) => readQuietly(file)).join('\n');
  const parts = ['MAJOR', 'MINOR', 'PATCH'].map(
    (part) => new RegExp(`set\\(LLVM_VERSION_${part} (\\d+)`).exec(text)?.[1],
  );
  return parts.every(Boolean) ? parts.join('.') : undefined;
}

/** `21.1.8` of `21.1.8-rc1`, `22.0.0git` and the like. */
const releaseOf = (version: string) => /^\d+\.\d+\.\d+/.exec(version)?.[0];

/** The installations of a checkout's release. */
export function installationsFor(sourceRoot: string) {
  return findInstallations().filter(({ version }) => releaseOf(version) === sourceVersion(sourceRoot));
}

/** Refuses a checkout that the installation was not built from. Returns what a report must say of smaller differences. */
export function compareWithInstallation(sourceRoot: string, installation: Installation, edited: readonly string[]) {
  const { prefix, version, includeDirectory } = installation;
  const both = { root: sourceRoot, prefix, release: releaseOf(version) ?? version };
  const checkedOut = sourceVersion(sourceRoot);
  if (checkedOut !== releaseOf(version)) {
    throw errorOf('installation-of-other-release', { ...both, version, found: checkedOut });
  }
  const patched = walk(join(sourceRoot, 'llvm/include'), 'llvm').files.filter((header) => {
    const [ours, theirs] = [join(sourceRoot, 'llvm/include', header), join(includeDirectory, header)];
    if (edited.includes(`llvm/include/${header}`) || !existsSync(theirs)) return false;
    return !readFileSync(ours).equals(readFileSync(theirs));
  });
  if (patched.length > mostPatchedHeaders) throw errorOf('installation-of-other-sources', { ...both, files: patched });
  return patched.length ? [diagnostic('installation-patched', { prefix, files: patched })] : [];
}

/** The hash in the release of each source that git knows to differ from it, or null for one that is new. */
export async function gitEdits(sourceRoot: string, version: string, { runner, components }: BuildContext) {
  const resolved = async (name: string) => (await revParse(sourceRoot, ['--verify', '-q', name], runner))[0];
  // Without the release's tag, the commit that is checked out stands for it.
  const commit = (await resolved(`llvmorg-${version}`)) ?? (await resolved('HEAD'));
  if (!commit) return new Map<string, string | null>();
  // Without optional locks, git leaves the index as it is.
  const git = (...args: string[]) => ({ file: 'git', args: ['--no-optional-locks', ...args], cwd: sourceRoot });
  const folders = foldersOf(components);
  // Unlike a list of names, these counts leave out the files that were only touched.
  const counts = await runner.output(git('diff-index', '--numstat', '-z', commit, '--', ...folders));
  const added = await runner.output(git('ls-files', '--others', '--exclude-standard', '-z', '--', ...folders));
  const files = `${counts.replace(/[\d-]+\t[\d-]+\t/g, '')}${added}`.split('\0').filter(isSource);
  const hashes = await runner.map(files, async (file) => {
    const result = await runner.run(git('cat-file', 'blob', `${commit}:${file}`));
    return [file, succeeded(result) ? sha256(result.stdout) : null] as const;
  });
  return new Map(hashes);
}

/** The sources that the installed libraries are behind on. Throws for a change that recompiling cannot bring in. */
export async function sourcesAheadOfRelease(context: RecipeContext): Promise<string[]> {
  const { sources, recipe } = context;
  const { sourceRoot } = recipe;
  const changed = differences(await releaseSources(context), sources);
  // Support's platform code and C files need the configuration that is not installed.
  const needsConfig = (source: string) =>
    source.startsWith('llvm/lib/Support/') &&
    (!source.endsWith('.cpp') || readFileSync(join(sourceRoot, source), 'latin1').includes('Config/config.h'));
  const includers = includersOf(sourceRoot, Object.keys(sources));
  const refused = changed.filter((path) => feedsGenerator(path) || !sources[path] || includers(path).some(needsConfig));
  if (refused.length) throw errorOf('change-needs-own-build', { files: refused });
  return [...new Set(changed.flatMap(includers))];
}

/** What the installed libraries were built from: each project as its first build saw it, less git's edits. */
async function releaseSources(context: RecipeContext): Promise<Snapshot> {
  const { sources, recipe, directory, id } = context;
  const file = join(directory, 'pristine.json');
  const known = readJson<{ version: string; sources: Snapshot }>(file);
  if (known && known.version !== recipe.version)
    throw errorOf('installation-changed', { from: known.version, to: recipe.version, id });
  if (!known && existsSync(file)) throw errorOf('release-record-damaged', { path: file });
  const recorded = new Set(Object.keys(known?.sources ?? {}).map(projectOf));
  const isNew = (path: string) => !recorded.has(projectOf(path));
  if (known && !Object.keys(sources).some(isNew)) return known.sources;
  const hashes = new Map([...Object.entries(sources), ...(await gitEdits(recipe.sourceRoot, recipe.version, context))]);
  const added = [...hashes].flatMap(([path, hash]) => (hash && isNew(path) ? [[path, hash]] : []));
  const released: Snapshot = { ...known?.sources, ...Object.fromEntries(added) };
  await writeJson(file, { version: recipe.version, sources: released });
  return released;
}
