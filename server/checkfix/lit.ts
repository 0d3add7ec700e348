import { existsSync } from 'node:fs';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { findProgram } from '../process/find-program';
import { describeEnd } from '../process/runner';
import { FaultlineError } from '../protocol/errors';
import type { FixResult } from '../protocol/operations';
import { withScratch, type Scratch } from '../storage/scratch';
import type { BuildContext, Manifest } from '../toolchain/builder';
import { withLock } from '../toolchain/lock';
import { readJson } from '../toolchain/store';
import type { Toolchain } from '../toolchain/types';
import { layOutSuite, type Suite } from './lit-suite';

const testRoot = 'llvm/test';
const failingCodes = ['FAIL', 'XPASS', 'UNRESOLVED', 'TIMEOUT'];
/** lit's own time limit needs a Python package. This one ends a compiler that the edit sent into a loop. */
const cpuSecondsPerProcess = 300;

/** Runs the directories' tests with the current tools, and those that fail once more with the baseline's. */
export async function runLit(
  directories: string[],
  manifest: Manifest,
  context: BuildContext,
): Promise<NonNullable<FixResult['lit']>> {
  const folder = join(context.directory, 'lit');
  const clear = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  const compare = async (scratch: Scratch) => {
    // lit puts paths into commands unquoted, so it sees both folders through links with plain names.
    const suite = { root: scratch.freshPath(), sourceRoot: scratch.freshPath() };
    await symlink(folder, suite.root);
    await symlink(manifest.sourceRoot!, suite.sourceRoot);
    const run = async (tests: string[], tools: Toolchain['tools'], stage: string) => {
      await clear();
      await mkdir(folder);
      await layOutSuite(suite, tools, manifest, context.runner);
      return runTests(tests, suite, stage, context);
    };
    const { total, failed } = await run(directories, manifest.tools, 'Running regression tests');
    const before = manifest.baselineTools;
    const failedBefore =
      before && failed.length ? (await run(failed, before, 'Running the failed tests without the edit')).failed : [];
    return { directories, total, newFailures: failed.filter((test) => !failedBefore.includes(test)), failedBefore };
  };
  return withLock(folder, context.host, () => withScratch(compare).finally(clear));
}

/** Tests go in and come out as paths under the source root. */
async function runTests(
  tests: string[],
  { root, sourceRoot }: Suite,
  stage: string,
  { host, runner }: BuildContext,
): Promise<{ total: number; failed: string[] }> {
  const lit = join(sourceRoot, 'llvm/utils/lit/lit.py');
  if (!existsSync(lit) || !findProgram('python3')) {
    throw new FaultlineError(
      'setup',
      "Regression tests need python3 and the checkout's llvm/utils/lit. Use --no-lit to go without them.",
    );
  }
  const resultsFile = join(root, 'results.json');
  const [file, ...prefix] = [
    ...(findProgram('prlimit') ? ['prlimit', '--core=0', `--cpu=${cpuSecondsPerProcess}`] : []),
    'python3',
  ];
  host.progress({ stage });
  const result = await runner.run({
    file: file!,
    args: [
      ...[...prefix, lit, '-j', String(runner.jobs), '--no-progress-bar', '-o', resultsFile],
      // lit finds a test's source from its place under the site configuration.
      ...tests.map((test) => join(root, 'test', relative(testRoot, test))),
    ],
    cwd: root,
    // Python would leave compiled modules in the checkout.
    env: { PYTHONDONTWRITEBYTECODE: '1', PYTHONUNBUFFERED: '1', TMPDIR: root },
    onOutput(text) {
      // PASS: LLVM :: Transforms/InstCombine/add.ll (12 of 1600)
      const [, done, total] = [...text.matchAll(/\((\d+) of (\d+)\)$/gm)].at(-1) ?? [];
      if (total) host.progress({ stage, detail: `${done}/${total}`, fraction: Number(done) / Number(total) });
    },
  });
  const results = readJson<{ tests: { name: string; code: string; output?: string }[] }>(resultsFile)?.tests;
  if (!results) {
    const why = result.stderr.trim().split('\n').slice(-8).join('\n');
    throw new FaultlineError('setup', `lit ${describeEnd(result)}. Use --no-lit to go without it.\n${why}`, 'show-log');
  }
  const failures = results.filter(({ code }) => failingCodes.includes(code));
  for (const { name, output } of failures) host.log(`${name} failed:\n${output?.slice(0, 4000)}`);
  return {
    total: results.filter(({ code }) => code !== 'UNSUPPORTED').length,
    failed: failures.map(({ name }) => `${testRoot}/${name.replace(/^.*? :: /, '')}`).sort(),
  };
}
