// What was released keeps working. Add to these lists, and never take from them.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';
import { version1Text } from '../support/report';

const words = (text) => text.split(/\s+/);
const running = '-j --jobs --json -q --quiet --verbose';
const ofReproducer = `--toolchain --compiler --reference --expect-stdout --test --runner --program-arg --stdin --alive-tv
  --alive-arg --ranker --budget --seed --timeout -o --output ${running}`;

test.concurrent.each([
  ['isolate', ofReproducer],
  ['reduce', `${ofReproducer} --markdown`],
  ['check-fix', `${ofReproducer} --no-lit`],
  ['batch', `${ofReproducer} --shard --retry`],
  ['merge', '-o --output --json'],
  ['export', '-o --output --format'],
  ['prepare', `--gcc --source --build --libraries --backend -y --yes ${running}`],
  ['toolchains', '--json choose remove'],
])('%s takes its released options', async (command, options) => {
  const { stdout } = await faultline([command, '--help']);
  expect(stdout.split(/[\s,]+/)).toEqual(expect.arrayContaining(words(options)));
});

test('the editor has its released commands and settings', () => {
  const commands = `isolate isolateSelection isolateClipboard tryExample cancel showTimeline showStepDiff nextLine
    previousLine pickSuspect toggleHeat setHeatAmount filterByStep debugHere checkFix saveFixResult reduce export
    saveReport openReport closeReport chooseSourceRoot pickRun removeRun clearHistory prepare chooseToolchain
    removeToolchain refreshToolchains showLog`;
  const settings = 'ranker budget jobs timeout aliveTv cacheDirectory debugger heat.enabled heat.lines history.size';
  const { contributes } = manifest;
  const named = (text) => expect.arrayContaining(words(text).map((name) => `faultline.${name}`));
  expect(contributes.commands.map(({ command }) => command)).toEqual(named(commands));
  expect([contributes.configuration].flat().flatMap(({ properties }) => Object.keys(properties))).toEqual(
    named(settings),
  );
});

/** Such as `steps.without.outcome: string`. */
function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, path));
  if (typeof value !== 'object' || path === '.sourceHashes') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => fieldsOf(field, `${path}.${name}`));
}

test('a report has every released field', async () => {
  const fields = new Set(
    fieldsOf(await isolateReport(['examples/crash.ll', '--budget', '0', '--', '-passes=sroa,instcombine,dce'])),
  );
  // The notes of a run without trouble are empty.
  fields.add('.notes: string');
  expect(fieldsOf(JSON.parse(version1Text)).filter((field) => !fields.has(field))).toEqual([]);
});

test('a released report is reduced', async () => {
  const { stdout, exitCode } = await faultline(['reduce', 'test/fixtures/report-v1.json', '--quiet']);
  expect(stdout).toMatch(/^; RUN: opt -passes=instcombine /);
  expect(exitCode).toBe(0);
});

test('a released batch resumes with nothing to do, and merges', async () => {
  const cwd = temporaryFolder();
  cpSync(join(projectRoot, 'test/fixtures/batch-v1'), cwd, { recursive: true });
  const options = ['--toolchain', 'stock-llvm-19', '--program-arg', 'x', '--output', 'results'];
  const resumed = await faultline(['batch', 'reproducers', ...options], { cwd });
  expect(resumed).toMatchObject({ stdout: expect.stringMatching(/^Isolated 1 of 2 /), stderr: '', exitCode: 0 });
  expect((await faultline(['merge', 'results'], { cwd })).stdout).toBe(resumed.stdout);
});

test('a released toolchain is listed as it was prepared', async () => {
  const cache = temporaryFolder();
  const stored = readFileSync(join(projectRoot, 'test/fixtures/toolchain-v1.json'), 'utf8').replaceAll('$CACHE', cache);
  cpSync(temporaryFolder({ 'toolchains/debian-llvm-19/manifest.json': stored }), cache, { recursive: true });
  const { stdout } = await faultline(['toolchains', '--json'], { env: { FAULTLINE_CACHE: cache } });
  const { id, version, libraries } = JSON.parse(stored).manifest;
  expect(JSON.parse(stdout)[0]).toMatchObject({ id, version, libraries, default: true });
});

test('a report that misread the verifier still names its failure', async () => {
  const cwd = temporaryFolder({ 'a.ll': 'define void @f() {\n  ret void\n}\n' });
  const flags = ['-passes=forceattrs', '-force-attribute=optnone'];
  const report = await isolateReport(['a.ll', '--budget', '0', '--', ...flags], { cwd });
  const failure = { ...report.failure, signature: 'invalid IR: the verifier rejects it' };
  const stored = temporaryFolder({ 'report.json': JSON.stringify({ ...report, failure }) });
  const { stdout, exitCode } = await faultline(['verdict', join(stored, 'report.json')]);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("requires 'noinline'")]);
});
