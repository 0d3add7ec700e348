// `npm run bench:release`: a maintainer's day on a checkout and its build. docs/reference/platforms.md has the method.
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';

const usage = 'Usage: npm run bench:release -- --source CHECKOUT --build BUILD --corpus DIR [--only NAME,NAME]';
const text = { type: 'string' };
const { source, build, corpus, only } = parseArgs({
  options: { source: text, build: text, corpus: text, only: text },
}).values;
if (!source || !build || !corpus) {
  console.error(usage);
  process.exit(2);
}

const own = (name) => join(import.meta.dirname, name);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** The upstream fix and the reproducer of a benchmark entry, or of a folder with a `case.json`. */
function fromCorpus(name) {
  const entry = resolve(corpus, `${name}.json`);
  if (existsSync(entry)) return { name, fix: readJson(entry).patch, input: [entry] };
  const { patch, file, args } = readJson(resolve(corpus, name, 'case.json'));
  return { name, fix: patch, input: [resolve(corpus, name, file), '--', ...args] };
}

const bugs = [
  fromCorpus('llvm-reinjected/116775'),
  fromCorpus('llvm-reinjected/115149'),
  { ...fromCorpus('llvm-reinjected/97475'), input: [own('swapped-lanes.c'), '--', '-O2'] },
  { ...fromCorpus('llvm21/169921'), input: [own('store-between-loads.c'), '--', '-O2'], isFixed: true },
  { ...fromCorpus('llvm-reinjected/116553'), isFixed: true },
  { ...fromCorpus('llvm21/155738'), isFixed: true },
  fromCorpus('llvm21/161754'),
  { name: 'planted', fix: readFileSync(own('signed-shift.patch'), 'utf8'), input: [own('unsigned-division.ll')] },
].filter(({ name }) => only?.split(',').includes(name) ?? true);

const git = (...args) =>
  execa('git', ['-c', 'user.name=Faultline', '-c', 'user.email=check@example.invalid', ...args], { cwd: source });
const ninja = () => execa('ninja', ['-C', build, 'opt', 'llc']);
const results = mkdtempSync(join(tmpdir(), 'faultline-release-'));

async function apply(patch, ...flags) {
  const run = (...more) =>
    execa('patch', ['-p1', '-f', '--no-backup-if-mismatch', ...flags, ...more], {
      cwd: source,
      input: patch,
      reject: false,
    });
  return !(await run('--dry-run')).failed && !(await run()).failed;
}

async function faultline(...args) {
  const cli = join(import.meta.dirname, '../../../dist/cli.js');
  const { failed, stderr, durationMs } = await execa(process.execPath, [cli, ...args], { reject: false });
  return { error: failed && stderr.trim().split('\n').slice(-3).join(' '), seconds: Math.round(durationMs / 1000) };
}

function say(name, isRight, words) {
  console.log(`${isRight ? 'ok    ' : 'FAILED'} ${name}: ${words}`);
  if (!isRight) process.exitCode = 1;
}

const resultOf = ({ name }, ending) => join(results, name.replace('/', '-') + ending);

async function isolate(bug) {
  const { error, seconds } = await faultline('isolate', '-o', resultOf(bug, '.json'), ...bug.input);
  if (error) return say(bug.name, false, error);
  const { files, failure } = readJson(resultOf(bug, '.json'));
  const rank = files.findIndex(({ path }) => bug.fix.includes(`+++ b/${path}`)) + 1;
  say(
    bug.name,
    files.length > 0,
    `${failure.kind}, heat in ${files.length} files, the fixed one at rank ${rank || '-'}, ${seconds} s`,
  );
}

/** The fix is committed, as it would be for a pull request. */
async function checkFix(bug) {
  await apply(bug.fix);
  await git('commit', '-am', `Fix ${bug.name}`);
  const [test, output] = [resultOf(bug, '.test.ll'), resultOf(bug, '.fix.json')];
  const { error, seconds } = await faultline('check-fix', '--emit-test', test, '-o', output, ...bug.input);
  const { fixed, summary = '', lit } = existsSync(output) ? readJson(output) : {};
  const isRight = fixed && lit?.total > 0 && !lit.notRun && existsSync(test);
  say(`${bug.name} with its fix`, isRight, `${summary} ${error || 'A test was written.'} ${seconds} s`);
  await git('reset', '--hard', 'HEAD~');
}

if ((await git('status', '--porcelain', '--untracked-files=no')).stdout) {
  console.error(`${source} has changes that are not committed. Commit or stash them first.`);
  process.exit(2);
}
const start = (await git('branch', '--show-current')).stdout || (await git('rev-parse', 'HEAD')).stdout;
const [upstream, branch] = ['faultline-check-bugs', 'faultline-check'];
await git('switch', '-c', upstream);
try {
  const present = [];
  for (const bug of bugs) {
    if (await apply(bug.fix, '-R')) present.push(bug);
    else say(bug.name, false, 'its fix cannot be reverted in this checkout');
  }
  await git('commit', '--allow-empty', '-am', 'Bring back bugs');
  await git('switch', '-c', branch, '--track');
  await ninja();
  const { error, seconds } = await faultline('prepare', '--source', source, '--build', build, '--on-demand');
  say('prepare', !error, error || `${seconds} s`);
  for (const bug of error ? [] : present) await isolate(bug);
  for (const bug of error ? [] : present) if (bug.isFixed) await checkFix(bug);
  console.log(`The reports and the tests are in ${results}.`);
} finally {
  await git('checkout', '--force', start);
  await git('branch', '-D', upstream, branch).catch(() => undefined);
}
