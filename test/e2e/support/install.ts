import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { findLldbDap } from '../../../extension/results/debugging';
import { findProgram } from '../../../server/base/process/find-program';

export const checkout = resolve(__dirname, '../../..');

/** Holds the editor and a toolchain of the tests' own, so that they never change the user's. */
const home = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'faultline-e2e');
export const cache = process.env.FAULTLINE_E2E_CACHE || join(home, 'cache');

export async function findCodeServer(): Promise<string> {
  const prefix = join(home, 'code-server');
  const ours = join(prefix, 'bin/code-server');
  const found = findProgram(ours, 'code-server');
  if (found) return found;
  if (!findProgram('micromamba')) {
    throw new Error('These tests need code-server. Put it on PATH, or put micromamba there and they will install it.');
  }
  await execa('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--channel',
    'conda-forge',
    'code-server',
  ]);
  return ours;
}

/** Finds a program, and as root on Debian installs it if need be. */
async function findOrInstall(find: () => string | undefined, what: string, ...packages: string[]): Promise<string> {
  if (!find() && process.getuid?.() === 0 && findProgram('apt-get')) {
    const apt = (...args: string[]) =>
      execa('apt-get', ['-o', 'DPkg::Lock::Timeout=600', ...args], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
    await apt('update');
    await apt('install', '--yes', '--no-install-recommends', ...packages);
  }
  const found = find();
  if (!found) throw new Error(`These tests need ${what} on PATH. On Debian: sudo apt-get install ${packages[0]}`);
  return found;
}

/** Returns Chromium's path. Only one apt-get can run at a time. */
export async function findChromiumAndDebugger(): Promise<string> {
  await findOrInstall(findLldbDap, 'lldb-dap', 'lldb-19');
  // The shell draws no window of its own around the page, and so costs less than the whole browser.
  const chromium = () => findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome');
  return findOrInstall(chromium, 'Chromium', 'chromium-headless-shell', 'fonts-dejavu-core');
}

export async function packageExtension(): Promise<string> {
  await execa('npm', ['run', 'package'], { cwd: checkout });
  const vsix = join(checkout, 'faultline.vsix');
  if (!existsSync(vsix)) throw new Error('npm run package made no faultline.vsix.');
  return vsix;
}
