import { chmodSync, chownSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll } from 'vitest';
import { projectRoot, temporaryFolder } from './cli';

export const sandboxFixtures = join(projectRoot, 'test/fixtures/sandbox');
const nobody = 65534;
const users = process.getuid() === 0 ? ['root', 'an ordinary user'] : ['an ordinary user'];

/** Each user, with user namespaces and without. */
export const hosts = users.flatMap((user) => [
  { name: `${user}, with user namespaces`, user },
  { name: `${user}, without user namespaces`, user, lacks: 'namespaces' },
]);

/** Call it once in a test file. It gives a function that makes a home folder, and runs the command as its owner. */
export function useHosts() {
  let installed: string;
  beforeAll(async () => {
    // The checkout may lie where the other user cannot read it.
    installed = mkdtempSync(join(tmpdir(), 'faultline-test-'));
    chmodSync(installed, 0o777);
    cpSync(join(projectRoot, 'dist'), join(installed, 'dist'), { recursive: true });
    cpSync(process.execPath, join(installed, 'node'));
    await execa('gcc', [join(sandboxFixtures, 'restricted-host.c'), '-o', join(installed, 'restricted-host')]);
  });
  afterAll(() => rmSync(installed, { recursive: true, force: true }));

  return ({ user, lacks }: { user: string; lacks?: string }, files: Record<string, string> = {}) => {
    const home = temporaryFolder(files);
    const ids = user !== 'root' && process.getuid() === 0 ? { uid: nobody, gid: nobody } : {};
    const cache = join(installed, `cache-${ids.uid}`);
    mkdirSync(join(home, 'bug'), { recursive: true });
    const run = (args: string[], { env = {}, cwd = join(home, 'bug'), input = '' } = {}) => {
      for (const name of ids.uid ? ['.', ...readdirSync(home, { recursive: true })] : []) chownSync(join(home, name), nobody, nobody); // prettier-ignore
      const [file, ...prefix] = [
        ...(lacks ? [join(installed, 'restricted-host'), lacks] : []),
        join(installed, 'node'),
      ];
      const [command, ...rest] = args;
      const toolchain = command === 'prepare' || args.includes('--toolchain') ? [] : ['--toolchain', 'stock-llvm-19'];
      return execa(file, [...prefix, join(installed, 'dist/cli.js'), command, ...toolchain, ...rest], {
        ...{ ...ids, cwd, input, all: true, reject: false },
        env: { HOME: home, FAULTLINE_CACHE: cache, PATH: '/usr/bin:/bin', ...env },
      });
    };
    return { home, ids, run };
  };
}
