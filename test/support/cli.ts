import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { parseReport, type Report } from '../../server/base/protocol/report';

export const projectRoot = resolve(import.meta.dirname, '../..');
export const cliPath = join(projectRoot, 'dist/cli.js');

export interface CliOptions {
  cwd?: string;
  /** Added to the test's own environment. */
  env?: Record<string, string>;
  input?: string;
}

/** Runs the built command. Await it for `exitCode`, `stdout` and `stderr`, or use it as a child process first. */
export function faultline(args: readonly string[], options: CliOptions = {}) {
  return execa(process.execPath, [cliPath, ...args], { cwd: projectRoot, input: '', ...options, reject: false });
}

/** The report of an `isolate` that has to succeed. */
export async function isolateReport(args: readonly string[], options?: CliOptions): Promise<Report> {
  const { exitCode, stdout, stderr } = await faultline(['isolate', '--json', ...args], options);
  if (exitCode !== 0) throw new Error(`isolate exited with ${exitCode}:\n${stderr}`);
  return parseReport(stdout);
}

/** A folder with these files, removed when the current test ends. */
export function temporaryFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'faultline-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
