// Installs Debian packages, with the user's consent.
import { diagnostic, wordsOf } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import { describeEnd, succeeded } from '../../base/process/runner';
import type { BuildContext } from '../builder';

/** The LLVM that `prepare` instruments when it is given no checkout. */
export const debianMajor = 19;

export const clangPackages = [`clang-${debianMajor}`, `lld-${debianMajor}`];

type Context = Pick<BuildContext, 'host' | 'runner'>;

/** Installs those of the Debian packages that are missing, with the user's consent. `purpose` completes "… needs". */
export async function ensurePackages(
  packages: readonly string[],
  { purpose, yes }: { purpose: string; yes?: boolean },
  { host, runner }: Context,
): Promise<void> {
  if (!findProgram('dpkg-query') || !findProgram('apt-get')) {
    throw errorOf('packages-need-apt', { purpose, packages: [...packages] });
  }
  const missing = await missingPackages(packages, runner);
  if (!missing.length) return;

  const needed = { purpose, packages: missing };
  const announcement = wordsOf(diagnostic('packages-needed', needed));
  if (!yes && !(await host.confirm?.(`${announcement} Install them with apt-get?`)))
    throw errorOf('packages-declined', needed);
  host.log(announcement);
  host.progress({ stage: `Installing ${missing.join(' ')}` });

  // Our processes have no terminal, so sudo cannot ask for a password.
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '--non-interactive'];
  if (asRoot.length && !findProgram('sudo')) throw errorOf('packages-need-root', needed);
  const [file, ...prefix] = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get'];
  const aptGet = (...args: string[]) => runner.run({ file: file!, args: [...prefix, ...args] });
  // One unreachable source fails the update, while the others may well have the packages.
  await aptGet('update');
  const result = await aptGet('-o', 'DPkg::Lock::Timeout=300', 'install', '-y', '--no-install-recommends', ...missing);
  if (succeeded(result)) return;
  const output = result.stderr.trim().split('\n').slice(-6).join('\n');
  throw errorOf('packages-not-installed', { ...needed, end: describeEnd(result), output });
}

async function missingPackages(packages: readonly string[], runner: Context['runner']): Promise<string[]> {
  const { stdout } = await runner.run({
    file: 'dpkg-query',
    args: ['--show', '--showformat=${db:Status-Status} ${Package}\\n', ...packages],
  });
  const lines = new Set(stdout.toString().split('\n'));
  return packages.filter((name) => !lines.has(`installed ${name}`));
}
