// Finds the system's programs, and asks them for versions and commits.
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { findProgram } from '../base/process/find-program';
import { succeeded, type Runner } from '../base/process/runner';
import { cacheDirectory, readJson, sha256, writeJson } from '../base/storage/cache';
import { listQuietly } from '../base/storage/files';
import { stampOf } from './build/digests';

/** Programs on PATH with one of these names: the plain ones first, then those such as `opt-19`, newest first. */
export function programsNamed(...names: string[]): string[] {
  const majorOf = (name: string) => {
    const [, plain, major] = /^(.+)-(\d+)$/.exec(name) ?? [];
    return plain && names.includes(plain) ? major : undefined;
  };
  const directories = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const versioned = directories
    .flatMap((directory) => listQuietly(directory).map((name) => ({ directory, name, major: majorOf(name) })))
    .filter(({ major }) => major)
    .sort((a, b) => Number(b.major) - Number(a.major))
    .map(({ directory, name }) => resolve(directory, name));
  return [...names, ...versioned].flatMap((name) => findProgram(name) ?? []);
}

/** What `--version` prints, or nothing for a program that does not run. Remembered until the program changes. */
export async function versionText(program: string, runner: Runner): Promise<string> {
  if (!existsSync(program)) return '';
  const file = join(cacheDirectory(), 'versions', `${sha256(program).slice(0, 16)}.json`);
  const stamp = stampOf(program);
  const known = readJson<{ stamp: string; text: string }>(file);
  if (known?.stamp === stamp) return known.text;
  const result = await runner.run({ file: program, args: ['--version'], limits: { seconds: 30 }, isTrusted: true });
  if (!succeeded(result)) return '';
  const text = result.stdout.toString();
  // A stock compiler has to work with a cache that cannot be written.
  await writeJson(file, { stamp, text }).catch(() => undefined);
  return text;
}

/** What `git rev-parse` prints in a checkout, by line. Nothing where it fails, or the folder is not the top of one. */
export async function revParse(sourceRoot: string, args: string[], runner: Runner): Promise<string[]> {
  if (!findProgram('git') || !existsSync(join(sourceRoot, '.git'))) return [];
  const result = await runner.run({ file: 'git', args: ['rev-parse', ...args], cwd: sourceRoot });
  return succeeded(result) ? result.stdout.toString().trim().split('\n') : [];
}
