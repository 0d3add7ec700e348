// Measures the built-in judge of IR on folders of other people's tests. See docs/internals/benchmark.md.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readVerdict } from '../../server/analysis/judges/refinement/alive-tv';
import { changingPasses } from '../../server/analysis/judges/refinement/deliberate-changes';
import { splitWords } from '../../server/base/text/shell-words';
import { parsePipeline, printPipeline, stepsOf } from '../../server/components/llvm/pipeline';
import { keepingFunctions } from '../../server/ir/functions';
import { findCounterexample, rulesOf, type Rules, type Scope } from '../../server/ir/interpreter';
import { describe } from '../../server/ir/interpreter/explain';
import { sentenceOf } from '../../server/ir/interpreter/explain/text';
import { pairsOf, type Pair } from '../../server/ir/interpreter/search/pair';
import { search } from '../../server/ir/interpreter/search/search';
import { shrink } from '../../server/ir/interpreter/search/shrink';
import { readModule } from '../../server/ir/reader';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    opt: { type: 'string', default: 'opt' },
    out: { type: 'string', default: 'judge-results' },
    budget: { type: 'string', default: '8000' },
    every: { type: 'string', default: '1' },
    from: { type: 'string', default: '0' },
    functions: { type: 'string', default: '0-' },
    only: { type: 'string', default: '' },
    'alive-tv': { type: 'string' },
  },
});
const [mode, folder] = positionals;
const budget = Number(values.budget);
const version = /version (\S+)/.exec(spawnSync(values.opt, ['--version'], { encoding: 'utf8' }).stdout ?? '')?.[1];
const counts = new Map<string, number>();
const count = (what: string, times = 1) => counts.set(what, (counts.get(what) ?? 0) + times);

/** What opt prints, or '' if it fails. It is kept, so that another run costs only the judging. */
function optimised(text: string, args: string[]): string {
  const kept = join(values.out, createHash('sha1').update(`${values.opt} ${args} ${text}`).digest('hex') + '.ll');
  if (!existsSync(kept)) {
    const options = { input: text, cwd: values.out, encoding: 'utf8', timeout: 20_000, maxBuffer: 1 << 26 } as const;
    const run = spawnSync(values.opt, [...args, '-S'], options);
    writeFileSync(kept, run.status === 0 && run.stdout.startsWith('; ModuleID') ? run.stdout : '');
  }
  return readFileSync(kept, 'utf8');
}

/** What Alive2 says of an alarm, where it is named. */
function secondOpinion(before: string, after: string, name: string): string {
  if (!values['alive-tv']) return '';
  const paths = Object.entries({ before, after }).map(([side, text]) => {
    const module = readModule(text);
    const path = join(values.out, `${side}.ll`);
    writeFileSync(path, keepingFunctions(module, [module.functions.get(name)]));
    return path;
  });
  const args = [
    '--disable-undef-input',
    '--smt-to=5000',
    '--src-unroll=8',
    '--tgt-unroll=8',
    `--func=${name.slice(1)}`,
  ];
  const run = spawnSync(values['alive-tv'], [...args, ...paths], { encoding: 'utf8', timeout: 20_000 });
  const verdict = readVerdict(run.stdout + run.stderr, run.signal !== null);
  count(`alarms that Alive2 calls ${verdict.result}`);
  return `. Alive2: ${verdict.result}${verdict.result === 'unknown' ? ` (${verdict.why})` : ''}`;
}

/** Searches the functions that a change reaches, or those of them that are `wanted`. */
function judge(
  name: string,
  before: string,
  after: string,
  scope: Scope,
  rules: Rules,
  wanted: (pair: Pair) => boolean = () => true,
) {
  const { pairs, gaps } = pairsOf(before, after, scope, rules);
  for (const gap of gaps) count(`no verdict: ${gap}`);
  for (const pair of pairs.filter(wanted)) {
    const found = search(pair, budget, 1);
    if (found.wrong) {
      const sentence = sentenceOf(describe(pair, shrink(pair, found.wrong, 20_000)));
      console.log(`ALARM ${name}: ${sentence}${secondOpinion(before, after, pair.entry.before.name)}`);
    }
    count(found.wrong ? 'alarms' : found.gap ? `no verdict: ${found.gap}` : 'nothing found');
  }
}

/** Unoptimised IR: each function that each pass of -O2 changes. A pass runs on the whole module before the next. */
function pipeline(name: string, text: string): void {
  const run = (...args: string[]) =>
    spawnSync(values.opt, [...args, '-disable-output'], { input: text, encoding: 'utf8' });
  const passes = parsePipeline(run('-passes=default<O2>', '-print-pipeline-passes').stdout);
  const steps = stepsOf(passes).filter((step) => !/^(require|invalidate|verify|Bitcode)/.test(step.name));
  const marked = steps.map(({ id }) => `${printPipeline(passes, new Set([id]))},no-op-module`);
  const dumps = mkdtempSync(join(values.out, 'dumps'));
  const { stderr } = run(`-passes=no-op-module,${marked}`, '-print-after=no-op-module', `-ir-dump-directory=${dumps}`);
  const states = readdirSync(dumps)
    .sort((a, b) => parseInt(a) - parseInt(b))
    .map((file) => readFileSync(join(dumps, file), 'utf8'));
  rmSync(dumps, { recursive: true });
  if (states.length !== steps.length + 1) throw new Error(stderr);
  count('files');
  count('functions', text.match(/^define /gm)?.length ?? 0);
  const codeOf = (it: { text: string }) => it.text.replace(/[#!]\d+/g, '');
  steps.forEach((step, at) => {
    const [label, before, after] = [`${name} ${step.name}.${at}`, states[at], states[at + 1]];
    if (before === after) return;
    console.error(label);
    if (!step.nesting.includes('function')) return judge(label, before, after, 'external', rulesOf(version));
    judge(label, before, after, 'all', rulesOf(version), ({ entry }) => codeOf(entry.before) !== codeOf(entry.after));
  });
}

/** A test of LLVM's: each function that its first RUN line changes. */
function sweep(name: string, text: string): void {
  const command = /^; *RUN: *opt ([^|]*)\| *FileCheck/m.exec(text.replace(/\\\n; *RUN:/g, ''))?.[1];
  const flags = command?.replace(/<? *%s|2>&1|(?<= |^)--?S(?= )|-o -(?= )/g, '');
  if (!flags || /[%>]|disable-output|-debug|-stats/.test(flags)) return;
  if (flags.match(/\w[-\w]*/g)?.some((word) => changingPasses.has(word))) return;
  const [functions, [least, most]] = [text.match(/^define /gm)?.length ?? 0, values.functions.split('-').map(Number)];
  if (functions < least || functions > (most || Infinity)) return;
  const after = optimised(text, splitWords(flags));
  const before =
    after &&
    optimised(text, splitWords(flags.match(/--?(mtriple|data-layout|mattr|mcpu)[= ][^\s'"]+/g)?.join(' ') ?? ''));
  if (!before) return;
  count('files');
  console.error(`${name}, after ${counts.get('nothing found') ?? 0} functions with nothing found`);
  judge(name, before, after, 'external', rulesOf(version, splitWords(flags)));
}

/** A test of Alive2's: `@src` and `@tgt` in one file, or a `.src.ll` beside a `.tgt.ll`. */
function pair(name: string, text: string): void {
  const keeping = (kept: string, dropped: string) => {
    const { start, end } = readModule(text).functions.get(dropped) ?? { start: 0, end: 0 };
    return end ? (text.slice(0, start) + text.slice(end)).replaceAll(`${kept}(`, '@src(') : '';
  };
  const other = () => readFileSync(join(folder, name.replace('.src.ll', '.tgt.ll')), 'utf8');
  if (!/\.src(tgt)?\.ll$/.test(name)) return;
  const [before, after] = name.endsWith('.src.ll')
    ? [text, other()]
    : [keeping('@src', '@tgt'), keeping('@tgt', '@src')];
  // These expect Alive2 to give up, or judge the target by the rules of assembly.
  if (
    !before ||
    !after ||
    /XFAIL|-is-asm|-func=|Unsupported|ERROR: (Timeout|Couldn't prove|Precondition|The source program doesn't|.*type check)/.test(
      text,
    )
  ) {
    return void count('left out');
  }
  const label = /^; *(ERROR:|CHECK: .*(ERROR|doesn't verify|[1-9] incorrect))/m.test(text) ? 'wrong' : 'correct';
  const found = findCounterexample(before, after, { budget });
  if (found.result === 'no verdict') count(`no verdict: ${found.why}`);
  count(`${label} pairs: ${found.result}`);
  if (found.result === 'wrong' && label === 'correct') console.log(`ALARM ${name}: ${sentenceOf(found.explain().run)}`);
  if (found.result === 'nothing found' && label === 'wrong') console.log(`missed ${name}`);
}

const measure = { sweep, pipeline, pairs: pair }[mode];
if (!measure || !folder)
  throw new Error(
    'Usage: sweep|pipeline|pairs FOLDER [--opt PROGRAM] [--out DIR] [--budget STEPS] [--every N --from K] [--functions 40-99] [--only REGEX] [--alive-tv PROGRAM]',
  );
mkdirSync(values.out, { recursive: true });
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ll'))
  .sort();
for (const name of names.filter(
  (name, index) => index % Number(values.every) === Number(values.from) && new RegExp(values.only).test(name),
)) {
  try {
    measure(name, readFileSync(join(folder, name), 'utf8'));
  } catch (error) {
    console.log(`FAILED ${name}: ${error.stack.split('\n').slice(0, 3).join(' ')}`);
  }
}
for (const [what, times] of [...counts].sort((a, b) => b[1] - a[1])) console.log(`${times}\t${what}`);
console.log(`${Math.round(process.cpuUsage().user / 1e6)}\tprocessor seconds, without opt's`);
