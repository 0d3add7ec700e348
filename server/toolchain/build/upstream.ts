// Finds where a checkout's own work begins, and the texts that it began from.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { succeeded, type Runner } from '../../base/process/runner';
import type { MergeBase } from '../../base/protocol/fixes';
import { revParse } from '../programs';

/** The lines that git prints, or none where it fails. */
async function git(root: string, args: string[], runner: Runner): Promise<string[]> {
  const result = await runner.run({ file: 'git', args, cwd: root });
  return succeeded(result) ? result.stdout.toString().split('\n').filter(Boolean) : [];
}

/** Undefined where the branch has no upstream branch, or the folder is not the top of a git checkout. */
export async function mergeBaseOf(root: string, runner: Runner): Promise<MergeBase | undefined> {
  const [upstream] = await revParse(root, ['--abbrev-ref', '@{upstream}'], runner);
  const [commit] = upstream ? await git(root, ['merge-base', 'HEAD', '@{upstream}'], runner) : [];
  if (!upstream || !commit) return undefined;
  return (await beforeOwnCommits({ upstream, commit }, root, runner)) ?? { upstream, commit };
}

/** After `git push -u`, the upstream branch is only a copy of the user's work, which began on a remote's main branch. */
async function beforeOwnCommits({ upstream, commit }: MergeBase, root: string, runner: Runner) {
  const listing = ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/remotes/*/main', 'refs/remotes/*/master'];
  const mains = await git(root, listing, runner);
  if (!mains.length || mains.includes(upstream)) return undefined;
  const [[email], committers] = await Promise.all([
    git(root, ['config', 'user.email'], runner),
    git(root, ['log', '--format=%ce', commit, '--not', ...mains, '--'], runner),
  ]);
  if (!committers.length || committers.some((committer) => committer !== email)) return undefined;
  const [base] = await git(root, ['merge-base', commit, ...mains], runner);
  const [main] = base ? await git(root, [...listing, '--contains', base], runner) : [];
  return base && main ? { upstream: main, commit: base } : undefined;
}

/** The commit and the branch, and the files that change with them or with the merge base. */
export async function gitState(root: string, runner: Runner) {
  const [commit, branch] = await revParse(root, ['HEAD', '--abbrev-ref', 'HEAD'], runner);
  const upstream = await revParse(root, ['--symbolic-full-name', '@{upstream}'], runner);
  const files = ['HEAD', 'logs/HEAD', 'config', 'packed-refs', 'reftable', ...upstream];
  const paths = await revParse(
    root,
    files.flatMap((file) => ['--git-path', file]),
    runner,
  );
  return { commit, branch, watched: paths.map((path) => resolve(root, path)) };
}

/**
 * Those of `files` that differ from the commit's, and the commit's sources that have gone, each with its text in the
 * commit. It uses git's plumbing, which never writes the index.
 */
export async function textsAt(
  commit: string,
  { root, files, isSource }: { root: string; files: readonly string[]; isSource: (file: string) => boolean },
  runner: Runner,
): Promise<Map<string, Buffer | undefined>> {
  const tops = [...new Set(files.map((file) => file.split('/', 2).join('/')))];
  const list = async (...args: string[]) =>
    (await runner.output({ file: 'git', args: [...args, '-z', commit, '--', ...tops], cwd: root })).split('\0');
  const [committed, changes] = await Promise.all([
    list('ls-tree', '-r', '--name-only').then((names) => new Set(names)),
    list('diff-index', '--numstat', '--no-renames'),
  ]);
  const present = new Set(files);
  // 12	3	llvm/lib/IR/Value.cpp
  const changed = changes
    .flatMap((line) => /^(?!0\t0\t)\S+\t\S+\t(.+)/s.exec(line)?.[1] ?? [])
    .filter((file) => present.has(file) || (isSource(file) && !existsSync(resolve(root, file))));
  const differing = [...new Set([...changed, ...files.filter((file) => !committed.has(file))])];
  const texts = await runner.map(differing, async (file) => {
    const args = ['cat-file', '--filters', `${commit}:${file}`];
    const shown = committed.has(file) ? await runner.run({ file: 'git', args, cwd: root }) : undefined;
    if (shown && !succeeded(shown)) throw errorOf('git-lacks-file', { file, commit, said: shown.stderr.trim() });
    return [file, shown?.stdout] as const;
  });
  return new Map(texts);
}
