import { spawnSync } from 'node:child_process';
import { FaultlineError } from '../../server/base/diagnostics/errors';
import type { Reduction } from '../../server/base/protocol/report';
import { withScratch, type Scratch } from '../../server/base/storage/scratch';
import { splitWords } from '../../server/base/text/shell-words';
import { reduce } from '../../server/operations/reduce';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { quietHost, withRequest, type Case } from './corpus';
import { printTable } from './table';

const run = (file: string, args: string[]) =>
  spawnSync(file, args, {
    encoding: 'utf8',
    timeout: 60_000,
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' },
  });

/** How the test fails without Faultline, under its own RUN line. */
async function failureOf({ text, runLine }: Reduction, scratch: Scratch): Promise<string> {
  const { tools } = await resolveToolchain({ family: 'llvm' }, quietHost);
  const before = scratch.store(text, '.ll');
  const [tool, ...args] = splitWords(runLine.replace('; RUN: ', '')).map((word) => (word === '%s' ? before : word));
  const compiled = run(tools[tool].path, args);
  if (/Assertion `/.test(compiled.stderr)) return 'assertion';
  if (/LLVM ERROR: Broken/.test(compiled.stderr)) return 'invalid IR';
  if (compiled.signal) return compiled.signal;
  if (compiled.status !== 0 || tool !== 'opt') return 'does not fail';

  const after = scratch.store(compiled.stdout, '.ll');
  const alive = run(process.env.FAULTLINE_ALIVE_TV ?? 'alive-tv', ['--disable-undef-input', before, after]);
  if (alive.stdout?.includes("Transformation doesn't verify!")) return 'Alive2';
  const [right, wrong] = [before, after].map((path) => run(tools.lli.path, ['-O0', path]));
  const differs = right.stdout !== wrong.stdout || right.status !== wrong.status;
  return differs && !right.signal ? 'program output' : 'does not fail';
}

export async function benchReduce(cases: Case[]): Promise<void> {
  const rows = [];
  for (const bug of cases) {
    const started = performance.now();
    try {
      const reduction = await withRequest(bug, (request) => reduce(request, quietHost));
      const seconds = Math.round((performance.now() - started) / 1000);
      const failure = await withScratch((scratch) => failureOf(reduction, scratch));
      rows.push([bug.id, reduction.linesBefore, reduction.linesAfter, reduction.passes.join(', '), failure, seconds]);
    } catch (error) {
      if (!(error instanceof FaultlineError)) throw error;
      rows.push([bug.id, '', '', '', `not reduced: ${error.message}`, '']);
    }
    console.error(rows.at(-1).join(' '));
  }
  printTable('Reduction', ['case', 'lines of IR', 'reduced', 'passes', 'fails by', 's'], rows);
}
