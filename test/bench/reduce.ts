// Reduces each case of a corpus, then checks the result without Faultline: with its own RUN line under plain opt.
//   npm run build && npx tsx test/bench/reduce.ts CORPUS [CASE…]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Reduction } from '../../server/protocol/operations';
import { splitWords } from '../../server/protocol/shell-words';
import { readDefault, readManifest } from '../../server/toolchain/store';

interface Case {
  file: string;
  args: string[];
  reference_args?: string[];
}

const [corpus, ...chosen] = process.argv.slice(2);
const tools = readManifest(readDefault('llvm') ?? '')?.tools;
if (!corpus || !tools) throw new Error('Run `faultline prepare`, then: tsx test/bench/reduce.ts CORPUS [CASE…]');
const folder = mkdtempSync(join(tmpdir(), 'reduce-bench-'));
const [before, after] = [join(folder, 'before.ll'), join(folder, 'after.ll')];

const run = (file: string, args: string[], timeout = 60_000) =>
  spawnSync(file, args, { encoding: 'utf8', timeout, env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' } });

function reduceCase(directory: string): Reduction | string {
  const { file, args, reference_args } = JSON.parse(readFileSync(join(directory, 'case.json'), 'utf8')) as Case;
  const reference = reference_args ? [`--reference=${reference_args.join(' ')}`] : [];
  const command = ['reduce', '--json', '--quiet', join(directory, file), ...reference, '--', ...args];
  const { status, stdout, stderr } = run(process.execPath, [resolve('dist/cli.js'), ...command], 3_600_000);
  return status === 0 ? (JSON.parse(stdout) as Reduction) : stderr.trim().split('\n')[0]!;
}

/** How the test fails, or undefined where it does not. */
function failureOf({ text, runLine }: Reduction): string | undefined {
  writeFileSync(before, text);
  const [tool, ...args] = splitWords(runLine.replace('; RUN: ', '')).map((word) => (word === '%s' ? before : word));
  const compiled = run(tools![tool!]!.path, args);
  if (compiled.signal)
    return /Assertion `/.test(compiled.stderr)
      ? 'assertion'
      : /LLVM ERROR: Broken/.test(compiled.stderr)
        ? 'invalid IR'
        : compiled.signal;
  if (compiled.status !== 0 || tool !== 'opt') return undefined;
  writeFileSync(after, compiled.stdout);
  const alive = run(process.env.FAULTLINE_ALIVE_TV ?? 'alive-tv', ['--disable-undef-input', before, after]);
  if (alive.stdout?.includes("Transformation doesn't verify!")) return 'Alive2';
  const [right, wrong] = [before, after].map((path) => run(tools!.lli!.path, ['-O0', path]));
  const differs = right!.stdout !== wrong!.stdout || right!.status !== wrong!.status;
  return differs && !right!.signal ? 'program output' : undefined;
}

console.log('| case | IR lines before | after | passes | fails by | seconds |\n| --- | --: | --: | --- | --- | --: |');
const cases = chosen.length ? chosen : readdirSync(corpus).sort();
let failing = 0;
for (const id of cases) {
  const started = performance.now();
  const reduction = reduceCase(resolve(corpus, id));
  const seconds = Math.round((performance.now() - started) / 1000);
  if (typeof reduction === 'string') {
    console.log(`| ${id} | | | | not reduced: ${reduction} | ${seconds} |`);
    continue;
  }
  const failure = failureOf(reduction);
  if (failure) failing++;
  const { linesBefore, linesAfter, passes } = reduction;
  console.log(
    `| ${[id, linesBefore, linesAfter, passes.join(', '), failure ?? 'does not fail', seconds].join(' | ')} |`,
  );
  console.error([reduction.text, ...reduction.notes].join('\n'));
}
rmSync(folder, { recursive: true });
console.log(`\n${failing} of ${cases.length} fail under their own RUN line.`);
process.exitCode = failing === cases.length ? 0 : 1;
