// Runs LLVM's regression tests with lit.
import { difference, merge, partition } from 'lodash-es';
import { existsSync } from 'node:fs';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { diagnostic } from '../../../base/diagnostics';
import { errorOf } from '../../../base/diagnostics/errors';
import { findProgram } from '../../../base/process/find-program';
import { describeEnd } from '../../../base/process/runner';
import { sandboxFor } from '../../../base/process/sandbox';
import { liesIn } from '../../../base/process/sandbox/paths';
import { readJson } from '../../../base/storage/cache';
import { withScratch, type Scratch } from '../../../base/storage/scratch';
import { sourceFolders } from '../../../toolchain/admit';
import type { BuildContext, FindHelpers, Helpers, Manifest } from '../../../toolchain/builder';
import { withLock } from '../../../toolchain/lock';
import type { Toolchain } from '../../../toolchain/types';
import { projectOf } from '../build/libraries';
import { toolsOfTests } from './needed-tools';
import { findPython } from './python';
import { essentials, layOutSuite, type Suite } from './suite';

const litScript = 'llvm/utils/lit/lit.py';
const failingCodes = ['FAIL', 'XPASS', 'UNRESOLVED', 'TIMEOUT'];
/** lit's own time limit needs a Python package. This one ends a compiler that the edit sent into a loop. */
const cpuSecondsPerProcess = 300;
/** A tool that takes more compiles than this, such as lli, is left to the user. */
const mostFilesForTests = 60;

interface TestResult {
  name: string;
  code: string;
  output?: string;
}

/** `tests` are files or folders of one project's suite. */
export async function runLit(tests: string[], manifest: Manifest, findHelpers: FindHelpers, context: BuildContext) {
  const folder = join(context.directory, 'lit');
  const project = projectOf(tests[0]!);
  const helpers: Helpers = { tools: {}, lacking: {} };
  const isOwn = (name: string) => context.components.some(({ tool }) => tool === name) && manifest.tools[name];
  const addHelpers = async (names: string[], mostFiles?: number) => {
    const wanted = [...new Set(names)].filter((name) => !isOwn(name) && !helpers.tools[name]);
    if (wanted.length) merge(helpers, await findHelpers(wanted, mostFiles));
    return wanted.some((name) => helpers.tools[name] && helpers.tools[name].path !== manifest.tools[name]?.path);
  };
  const clear = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  const compare = async (scratch: Scratch) => {
    // lit puts paths into commands unquoted, so it sees both folders through links with plain names.
    const suite = { root: scratch.freshPath(), sourceRoot: scratch.freshPath(), project };
    await symlink(folder, suite.root);
    await symlink(manifest.sourceRoot!, suite.sourceRoot);
    let provided: string[] = [];
    const run = async (tests: string[], own: Toolchain['tools'], stage: string) => {
      const tools = { ...own, ...helpers.tools };
      await clear();
      await mkdir(folder);
      const python = await findPython(context.runner);
      if (!python || !existsSync(join(suite.sourceRoot, litScript))) throw errorOf('no-lit');
      const programs = await layOutSuite(suite, { python, tools }, manifest, context.runner);
      const sandbox = sandboxFor(context.host, { readable: sourceFolders(suite.sourceRoot), writable: [suite.root] });
      provided = [...programs.keys()];
      sandbox?.admit([...programs.values()]);
      const started = [
        python,
        ...[tools.opt, tools.llc, tools[project], tools[`${project}-opt`], tools.FileCheck].flatMap(
          (tool) => tool?.path ?? [],
        ),
      ];
      return runTests(tests, suite, stage, started, { ...context, runner: context.runner.within({ sandbox }) });
    };
    await addHelpers(
      essentials.filter(
        (name) => !manifest.tools[name] && !existsSync(join(manifest.buildDirectory ?? '', 'bin', name)),
      ),
    );
    const first = await run(tests, manifest.tools, 'Running regression tests');
    // Only a test that fails can lack a tool, so nothing is built for those that pass or are unsupported.
    const needs = toolsOfTests(first.failed, manifest.sourceRoot!);
    const hasNewTools = await addHelpers([...needs.values()].flat(), mostFilesForTests);
    const failing = hasNewTools
      ? (await run(first.failed, manifest.tools, 'Running the tests that lacked a tool')).failed
      : first.failed;
    const lackedBy = (test: string) =>
      needs.get(test)!.filter((name) => helpers.lacking[name] ?? !provided.includes(name));
    const [notRun, failed] = partition(failing, (test) => lackedBy(test).length > 0);
    const tools = [...new Set(notRun.flatMap(lackedBy))];
    const commands = tools.flatMap((name) => helpers.lacking[name] ?? []);

    const before = manifest.baselineTools;
    const failedBefore =
      before && failed.length ? (await run(failed, before, 'Running the failed tests without the edit')).failed : [];
    return {
      ...{
        total: first.total - notRun.length,
        newFailures: difference(failed, failedBefore),
        failedBefore,
      },
      ...(notRun.length > 0 && { notRun }),
      diagnostics: notRun.length > 0 ? [diagnostic('tests-lack-tools', { count: notRun.length, tools, commands })] : [],
    };
  };
  return withLock(folder, context.host, () => withScratch(compare).finally(clear));
}

/** Tests go in and come out as paths under the source root. */
async function runTests(
  tests: string[],
  { root, sourceRoot, project }: Suite,
  stage: string,
  /** Python, and then the tools that the tests run most. */
  tools: string[],
  { host, runner }: BuildContext,
): Promise<{ total: number; failed: string[] }> {
  const testRoot = `${project}/test`;
  const lit = join(sourceRoot, litScript);
  const resultsFile = join(root, 'results.json');
  const [file, ...prefix] = [
    ...(findProgram('prlimit') ? ['prlimit', '--core=0', `--cpu=${cpuSecondsPerProcess}`] : []),
    tools[0]!,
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
    access: { role: 'lit', tools },
    // Python would leave compiled modules in the checkout.
    env: { PYTHONDONTWRITEBYTECODE: '1', PYTHONUNBUFFERED: '1', TMPDIR: root },
    onOutput(text) {
      // PASS: LLVM :: Transforms/InstCombine/add.ll (12 of 1600)
      const [, done, total] = [...text.matchAll(/\((\d+) of (\d+)\)$/gm)].at(-1) ?? [];
      if (total) host.progress({ stage, detail: `${done}/${total}`, fraction: Number(done) / Number(total) });
    },
  });
  // A test could have made it a link to another file.
  const results = liesIn([root], resultsFile) ? readJson<{ tests: TestResult[] }>(resultsFile)?.tests : undefined;
  if (!results) {
    const why = result.stderr.trim().split('\n').slice(-8).join('\n');
    throw errorOf('lit-failed', { ending: describeEnd(result), why }).offering('show-log');
  }
  const failures = results.filter(({ code }) => failingCodes.includes(code));
  for (const { name, output } of failures) host.log(`${name} failed:\n${output?.slice(0, 4000)}`);
  return {
    total: results.filter(({ code }) => code !== 'UNSUPPORTED').length,
    failed: failures.map(({ name }) => `${testRoot}/${name.replace(/^.*? :: /, '')}`).sort(),
  };
}
