import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../../../base/process/find-program';
import { succeeded, type Runner } from '../../../../base/process/runner';
import { FaultlineError } from '../../../../base/diagnostics/errors';
import { sha256 } from '../../../../base/storage/cache';
import { walk } from '../../../../toolchain/build/files';
import { includersOf } from '../../../../toolchain/build/includers';
import { differences, type Snapshot } from '../../../../toolchain/build/snapshot';
import { readJson, writeJson } from '../../../../toolchain/store';
import type { RecipeContext } from '../recipe';
import { CannotRebuild, feedsGenerator, isSource, nameSome } from '../sources';
import { findInstallations, type Installation } from './installation';

/** More than this many changed headers are another commit, and not a packager's patches. */
const mostPatchedHeaders = 10;

/** `21.1.8`, from where LLVM 19 and later keep it, or else from where earlier ones do. */
function sourceVersion(sourceRoot: string): string | undefined {
  const files = ['cmake/Modules/LLVMVersion.cmake', 'llvm/CMakeLists.txt'].map((file) => join(sourceRoot, file));
  const text = files.flatMap((file) => (existsSync(file) ? readFileSync(file, 'utf8') : [])).join('\n');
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
  const refuse = (problem: string) =>
    new FaultlineError(
      'bad-input',
      `${problem} Check out the release that is installed (llvmorg-${releaseOf(version)}), install the one that is ` +
        'checked out, or prepare from a build of your own with --build.',
    );
  const checkedOut = sourceVersion(sourceRoot);
  if (checkedOut !== releaseOf(version)) {
    throw refuse(`${sourceRoot} is LLVM ${checkedOut ?? 'of no known version'}, but ${prefix} holds ${version}.`);
  }
  const patched = walk(join(sourceRoot, 'llvm/include'), 'llvm').files.filter((header) => {
    const [ours, theirs] = [join(sourceRoot, 'llvm/include', header), join(includeDirectory, header)];
    if (edited.includes(`llvm/include/${header}`) || !existsSync(theirs)) return false;
    return !readFileSync(ours).equals(readFileSync(theirs));
  });
  if (patched.length > mostPatchedHeaders) {
    throw refuse(`${prefix} was built from other sources than ${sourceRoot}: they differ in ${nameSome(patched)}.`);
  }
  if (!patched.length) return [];
  return [`The libraries in ${prefix} were built with another ${nameSome(patched)} than the checkout has.`];
}

/** The release's tag, or else the commit that is checked out. Nothing for a tree that is not under git. */
async function releaseCommit(sourceRoot: string, version: string, runner: Runner): Promise<string | undefined> {
  if (!findProgram('git') || !existsSync(join(sourceRoot, '.git'))) return undefined;
  for (const name of [`llvmorg-${version}`, 'HEAD']) {
    const result = await runner.run({ file: 'git', args: ['rev-parse', '--verify', '-q', name], cwd: sourceRoot });
    if (succeeded(result)) return name;
  }
  return undefined;
}

/** The hash in the release of each source that git knows to differ from it, or null for one that is new. */
export async function gitEdits(sourceRoot: string, version: string, runner: Runner) {
  const commit = await releaseCommit(sourceRoot, version, runner);
  if (!commit) return new Map<string, string | null>();
  // Without optional locks, git leaves the index as it is.
  const git = (...args: string[]) => ({ file: 'git', args: ['--no-optional-locks', ...args], cwd: sourceRoot });
  const folders = ['llvm/lib', 'llvm/include', 'llvm/tools/opt', 'llvm/tools/llc'];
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
export async function sourcesAheadOfRelease(sources: Snapshot, context: RecipeContext): Promise<string[]> {
  const { sourceRoot } = context.recipe;
  const changed = differences(await releaseSources(sources, context), sources);
  // Support's platform code and C files need the configuration that is not installed.
  const needsConfig = (source: string) =>
    source.startsWith('llvm/lib/Support/') &&
    (!source.endsWith('.cpp') || readFileSync(join(sourceRoot, source), 'latin1').includes('Config/config.h'));
  const includers = includersOf(sourceRoot, Object.keys(sources));
  const refused = changed.filter((path) => feedsGenerator(path) || !sources[path] || includers(path).some(needsConfig));
  if (refused.length) {
    throw new CannotRebuild(refused, 'Undo it, or prepare from a build of your own with --source and --build.');
  }
  return [...new Set(changed.flatMap(includers))];
}

/** What the installed libraries were built from: the sources as the first build saw them, less git's edits. */
async function releaseSources(sources: Snapshot, { recipe, directory, id, runner }: RecipeContext): Promise<Snapshot> {
  const file = join(directory, 'pristine.json');
  const known = readJson<{ version: string; sources: Snapshot }>(file);
  if (known?.version === recipe.version) return known.sources;
  if (known) {
    const problem = `The installed LLVM changed from ${known.version} to ${recipe.version}.`;
    throw new FaultlineError('setup', `${problem} Remove the toolchain ${id} and prepare it again.`);
  }
  if (existsSync(file)) {
    throw new FaultlineError('setup', `${file} is damaged. Undo your edits to the source, delete it, and run again.`);
  }
  const hashes = new Map([...Object.entries(sources), ...(await gitEdits(recipe.sourceRoot, recipe.version, runner))]);
  const released = Object.fromEntries([...hashes].flatMap(([path, hash]) => (hash ? [[path, hash]] : [])));
  await writeJson(file, { version: recipe.version, sources: released });
  return released;
}
