// Finds out what can be known of a failure's age without a build.
import { sameFailureIn } from '../../analysis/reproduce/same-failure';
import type { Session } from '../../analysis/session';
import { diagnostic, withNotes, type Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { succeeded } from '../../base/process/runner';
import type { Commit, FailureHistory, Host, IsolateRequest } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { sha256 } from '../../base/storage/cache';
import { damagedFiles } from '../../toolchain/damage';
import { readCase } from '../case';
import { withSession } from '../session';
import { allEntries, isPrepared } from '../toolchains/catalogue';
import { asPrepared } from '../toolchains/resolve';
import { knownFailure, reportOf } from '.';

const suspectsShown = 5;
const commitsOfEach = 4;
/** A function that has not changed for years makes git walk that far. */
const gitSeconds = 30;

/** What is known of a failure's age without building anything: who touched the suspects, and which compilers fail. */
export async function since(request: IsolateRequest, host: Host): Promise<FailureHistory> {
  const report = await reportOf(request);
  if (!report) throw errorOf('needs-report', { what: 'The history of a failure' });
  const theCase = await readCase(request, host);
  return withSession(theCase, host, async (session) => {
    const entries = (await allEntries(session.runner)).filter(({ family }) => family === report.toolchain.family);
    const sourceRoot = entries.find(({ id }) => id === theCase.toolchain)?.sourceRoot;
    host.progress({ stage: 'Reading the history of the suspects' });
    const { commits, notes } = await recentCommits(report, sourceRoot, session);

    const versions: FailureHistory['versions'] = [];
    for (const entry of entries.toSorted((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }))) {
      host.progress({ stage: 'Trying the installed compilers', detail: entry.id });
      if (isPrepared(entry) && damagedFiles(entry).length > 0) continue;
      const found = await sameFailureIn(theCase.candidates[0]!, asPrepared(entry), knownFailure(report), session);
      versions.push({ toolchain: entry.id, version: entry.version, ...found });
    }
    return { commits, versions, ...withNotes(notes) };
  });
}

async function recentCommits(report: Report, root: string | undefined, { runner }: Session) {
  const git = (...args: string[]) =>
    runner.run({
      file: 'git',
      args: ['--literal-pathspecs', ...args],
      cwd: root,
      isTrusted: true,
      limits: { seconds: gitSeconds, memoryBytes: Infinity },
    });
  const suspects = report.functions.slice(0, suspectsShown);
  if (suspects.length === 0) return { commits: [], notes: [diagnostic('no-ranked-function')] };
  if (!root || !succeeded(await git('ls-files', '--error-unmatch', '--', suspects[0]!.path))) {
    return { commits: [], notes: [diagnostic('not-a-git-checkout')] };
  }

  const notes: Diagnostic[] = [];
  const logs = await runner.map(suspects, async ({ name, path, line, endLine }) => {
    // Its lines hold only for the text that was built. Failing that, git finds it by name.
    let [range, revision] = [`:${/\w+$/.exec(name)?.[0]}(`, 'HEAD'];
    for (const each of ['HEAD', ...(report.toolchain.commit?.match(/^[\da-f]+$/) ?? [])]) {
      if (sha256((await git('show', `${each}:./${path}`)).stdout) === report.sourceHashes[path]) {
        [range, revision] = [`${line},${endLine}`, each];
        break;
      }
    }
    const format = '--format=%x01%H%x00%P%x00%an%x00%as%x00%s';
    const log = await git(
      'log',
      '--no-patch',
      '--no-merges',
      `--max-count=${commitsOfEach}`,
      format,
      `-L${range}:${path}`,
      revision,
    );
    if (!succeeded(log)) notes.push(diagnostic('git-lost-function', { name, seconds: log.stopped && gitSeconds }));
    return [...log.stdout.toString().matchAll(/^.(\w+)\0(.*)\0(.*)\0(.*)\0(.*)/gm)].map(([, ...fields]) => ({
      name,
      fields,
    }));
  });

  const commits = new Map<string, Commit>();
  for (const { name, fields } of logs.flat()) {
    const [hash = '', parents, author = '', date = '', subject = ''] = fields;
    // The first commit of a history, or of a shallow clone, seems to have written everything.
    if (!parents) continue;
    commits.set(hash, { hash, author, date, subject, functions: [...(commits.get(hash)?.functions ?? []), name] });
  }
  return { commits: [...commits.values()], notes };
}
