import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../server/analysis/ranking/types';
import { reproduce } from '../../server/analysis/reproduce';
import { stageAtFault } from '../../server/analysis/search/stage-at-fault';
import { readCase } from '../../server/operations/case';
import { withSession } from '../../server/operations/session';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { quietHost, withRequest, type Case } from './corpus';
import { median } from './scoring';
import { printTable } from './table';
import { startTimedServer, type TimedServer } from './timed-server';

type Timing = Awaited<ReturnType<TimedServer['isolate']>> & { bug: Case; theirs: number };

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

interface Comparisons {
  lcov?: string;
  against?: string;
  'against-cache'?: string;
}

/** Run the accuracy benchmark first, which fills the caches. Two servers take turns, so both meet the same machine. */
export async function benchSpeed(cases: Case[], { lcov, against, 'against-cache': cache }: Comparisons): Promise<void> {
  const server = await startTimedServer();
  const other = against && (await startTimedServer(against, cache));
  try {
    const timings: Timing[] = [];
    for (const bug of cases) {
      const ours = await withRequest(bug, server.isolate);
      const theirs = other ? (await withRequest(bug, other.isolate)).seconds : NaN;
      timings.push({ bug, ...ours, theirs });
      const theirTime = other ? `, against ${theirs.toFixed(1)} s` : '';
      console.error(`${bug.set}/${bug.id}: ${ours.seconds.toFixed(1)} s${theirTime}`);
    }
    printMedians(timings);
    await compareWithReducePipeline(
      timings.filter(({ bug, kind }) => kind === 'crash' && bug.request.compiler === 'clang'),
    );
    await benchLargeInputs(server);
    console.log(`\nThe server's peak memory was ${server.peakMegabytes().toFixed(0)} MB.`);
    if (lcov) await compareWithLcov(cases, lcov, server);
  } finally {
    server.stop();
    if (other) other.stop();
  }
}

function printMedians(timings: Timing[]): void {
  const rows = [...groupBy(timings, ({ bug, kind }) => (kind === 'hang' ? 'hangs' : bug.set))].map(([set, group]) => {
    const of = (key: keyof Timing) => group.map((timing) => Number(timing[key]));
    const ownShare = sum(of('ownCpu')) / sum([...of('ownCpu'), ...of('childCpu')]);
    return [
      set,
      median(of('steps')),
      median(of('firstHeat')),
      median(of('seconds')),
      Math.max(...of('seconds')),
      100 * ownShare,
      median(of('theirs')),
      (median(of('seconds')) / median(of('theirs'))).toFixed(2).replace('NaN', '–'),
    ];
  });
  printTable(
    'Median seconds',
    ['set', 'steps', 'first heat', 'final', 'slowest', 'own CPU %', 'the other', 'ratio'],
    rows,
  );
}

/** LLVM's script gets the same opt, and the front end's IR and the pipeline for nothing. */
async function compareWithReducePipeline(crashes: Timing[]): Promise<void> {
  const rows = [];
  for (const { bug, steps } of crashes) {
    const theirs = await withSession({}, quietHost, async (session) => {
      const reproduction = await reproduce((await readCase(bug.request, quietHost)).candidates, session);
      const { toolchain } = reproduction;
      const { stage } = await stageAtFault(reproduction);
      if (stage.outputExtension !== '.ll') return undefined;
      const { file, args } = stage.command({});
      const script = join(toolchain.sourceRoot, 'llvm/utils/reduce_pipeline.py');
      const own = [`--opt-binary=${file}`, `-${args[0]}`, `--input=${args.at(-1)}`, '--dont-expand-passes'];
      const started = performance.now();
      execFileSync('python3', ['-B', script, ...own, ...args.slice(1, -1)], { stdio: 'ignore' });
      return (performance.now() - started) / 1000;
    });
    if (theirs) rows.push([bug.id, steps, theirs]);
  }
  if (rows.length > 0) printTable('Seconds to the causal steps', ['case', 'Faultline', 'reduce_pipeline.py'], rows);
}

async function compareWithLcov(cases: Case[], toolchain: string, server: TimedServer): Promise<void> {
  const time = async (bug: Case, id?: string) =>
    (await withRequest(bug, (request) => server.isolate({ ...request, ranker: 'compscan', toolchain: id }))).seconds;
  // The first run also reads the build's layout, which is then cached.
  await time(cases[0], toolchain);
  const timings = [];
  for (const bug of cases) {
    const [blocks, lcov] = [await time(bug), await time(bug, toolchain)];
    timings.push({ set: bug.set, blocks, lcov, ratio: lcov / blocks });
    console.error(`${bug.set}/${bug.id}: ${blocks.toFixed(1)} s, and ${lcov.toFixed(1)} s with lcov`);
  }
  const rows = [...groupBy(timings, ({ set }) => set)].map(([set, group]) => {
    const of = (key) => group.map((timing) => timing[key]);
    return [set, median(of('blocks')), median(of('lcov')), median(of('ratio')), Math.min(...of('ratio'))];
  });
  const header = ['set', 'block coverage', 'lcov', 'median ratio', 'lowest ratio'];
  printTable("Median seconds for the paper's ranker", header, rows);
}

/** The examples, and the same bugs among more code. */
async function benchLargeInputs(server: TimedServer): Promise<void> {
  const [ir, c] = ['crash.ll', 'crash.c'].map((name) => readFileSync(join('examples', name), 'utf8'));
  const innocent = ir
    .slice(ir.indexOf('define'))
    .replace('ptrtoint (ptr @table to i64)', '%value')
    .replace('()', '(i64 %value)');
  const copies = Array.from({ length: 10 }, (_, index) => innocent.replace('@times_forty', `@innocent${index}`));
  const { tools } = await resolveToolchain({ family: 'llvm' }, quietHost);
  const includes = ['stdio', 'stdlib', 'math', 'immintrin'].map((name) => `#include <${name}.h>\n`).join('');
  const headers = execFileSync(tools.clang.path, ['-E', '-xc', '-'], {
    input: includes,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const inputs = {
    'crash.ll': ir,
    'ten-times.ll': ir.replace('define', `${copies.join('')}define`),
    'crash.c': c,
    'with-headers.i': c.replace('char table', () => `${headers}char table`),
  };
  const rows = [];
  for (const [name, text] of Object.entries(inputs)) {
    const { seconds, ownCpu, childCpu } = await server.isolate({ source: { name, text } });
    rows.push([name, text.length / 1000, seconds, childCpu, ownCpu]);
  }
  printTable('Large inputs', ['input', 'kB', 'seconds', "compilers' CPU seconds", 'own CPU seconds'], rows);
}
