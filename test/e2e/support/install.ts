import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../../server/process/find-program';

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

export async function findChromium(): Promise<string> {
  const find = () => findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (!find() && process.getuid?.() === 0 && findProgram('apt-get')) {
    const apt = (...args: string[]) =>
      execa('apt-get', ['-o', 'DPkg::Lock::Timeout=600', ...args], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
    await apt('update');
    await apt('install', '--yes', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
  }
  const found = find();
  if (!found) throw new Error('These tests need Chromium on PATH. On Debian: sudo apt-get install chromium');
  return found;
}

export async function packageExtension(): Promise<string> {
  await execa('npm', ['run', 'package'], { cwd: checkout });
  const vsix = join(checkout, 'faultline.vsix');
  if (!existsSync(vsix)) throw new Error('npm run package made no faultline.vsix.');
  return vsix;
}
