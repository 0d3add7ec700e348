// `npm run bench`. docs/internals/benchmark.md has the method.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { rankerNames } from '../../server/base/protocol/requests';
import { cacheDirectory } from '../../server/base/storage/cache';
import { listPrepared } from '../../server/operations/toolchains/catalogue';
import { editableToolchain } from '../../server/operations/toolchains/resolve';
import { buried } from '../support/buried';
import { printAccuracy } from './accuracy';
import { quietHost, readCorpus, type Case } from './corpus';
import { benchMachineCode } from './machine-code';
import { benchFixes } from './fixes';
import { measure, store, stored, type Measured } from './measure';
import { plant, usualPlan } from './planted';
import { scorePlanted } from './planted/score';
import { benchReduce } from './reduce';
import { benchSpeed } from './speed';

const usage = `Usage: npm run bench -- CORPUS_DIR… [options]
  --only ID,ID      just these cases
  --toolchain ID    in place of the default
  --rankers A,B     just these rankers. The stored results of the others are kept
  --judge NAME      the judge of IR
  --buried N        put each .ll file among N harmless functions. Give it its own --evidence
  --rescore         run no compiler, and score the stored evidence
  --fit             also fit the weights, and cross-validate them. It uses the stored planted faults too
  --calibrate       also fit the chances alone, on bugs that the weights were not fitted to
  --evidence DIR    where evidence is stored
  --speed           measure time and memory instead
  --lcov ID         with --speed, also compare with this coverage build
  --against DIR     with --speed, also time the server that is built in this checkout
  --against-cache DIR  where that server has its toolchains
  --reduce          reduce each case instead
  --fixes WHICH     check the "upstream" or the "wrong" fixes of each benchmark entry instead
Or: npm run bench -- --plant [PASS:COUNT,…] [--toolchain ID] [--evidence DIR]
  plants faults in a copy of opt, and stores their evidence for --fit
Or: npm run bench -- --machine-code COUNT LLVM_SOURCE [--only TARGET,TARGET] [--toolchain ID] [--evidence DIR]
  judges llc's code for so many functions of each target's tests`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    toolchain: { type: 'string' },
    only: { type: 'string' },
    rankers: { type: 'string', default: rankerNames.join() },
    judge: { type: 'string' },
    buried: { type: 'string' },
    rescore: { type: 'boolean' },
    fit: { type: 'boolean', default: false },
    calibrate: { type: 'boolean' },
    evidence: { type: 'string', default: join(cacheDirectory(), 'bench') },
    speed: { type: 'boolean' },
    lcov: { type: 'string' },
    against: { type: 'string' },
    'against-cache': { type: 'string' },
    reduce: { type: 'boolean' },
    fixes: { type: 'string' },
    plant: { type: 'boolean' },
    'machine-code': { type: 'string' },
  },
});

const rankers = options.rankers.split(',');

async function measureAll(cases: Case[]): Promise<Measured[]> {
  const all = [];
  for (const bug of cases) {
    let measurement = stored(options.evidence, bug);
    if (!options.rescore) {
      const fresh = await measure(bug, rankers);
      measurement = { ...measurement, ...fresh, paper: { ...measurement?.paper, ...fresh.paper } };
      await store(options.evidence, bug, measurement);
      console.error(`${bug.set}/${bug.id}: ${measurement.error ?? `${measurement.report?.stats.seconds ?? '-'} s`}`);
    }
    if (!measurement) throw new Error(`No evidence is stored for ${bug.set}/${bug.id}. Run without --rescore.`);
    all.push({ bug, ...measurement });
  }
  return all;
}

function asAsked(bug: Case): Case {
  const { path } = bug.request.source as { path: string };
  const isBuried = options.buried && path.endsWith('.ll');
  const source = isBuried
    ? { name: basename(path), text: buried(readFileSync(path, 'utf8'), Number(options.buried)) }
    : { path };
  return { ...bug, request: { ...bug.request, source, judge: options.judge as Case['request']['judge'] } };
}

async function main(): Promise<void> {
  if (options.plant) {
    const original = await editableToolchain({ id: options.toolchain, family: 'llvm' }, quietHost);
    return plant(original, positionals[0] ?? usualPlan, options.evidence);
  }
  if (options['machine-code']) {
    const targets = options.only?.split(',') ?? ['X86', 'AArch64', 'RISCV'];
    return benchMachineCode(
      positionals[0],
      targets,
      Number(options['machine-code']),
      options.toolchain,
      options.evidence,
    );
  }
  const toolchain = listPrepared().find(({ id }) => id === options.toolchain);
  if (options.toolchain && !toolchain) throw new Error(`No toolchain ${options.toolchain} is prepared.`);
  const cases = positionals
    .flatMap((directory) => readCorpus(directory, toolchain))
    .filter(({ id }) => options.only?.split(',').includes(id) ?? true)
    .map(asAsked);
  if (cases.length === 0 || !rankers.every((name) => rankerNames.includes(name))) throw new Error(usage);
  if (options.speed) await benchSpeed(cases, options);
  else if (options.fixes) await benchFixes(cases, toolchain.sourceRoot, options.fixes);
  else if (options.reduce) await benchReduce(cases);
  else
    printAccuracy(await measureAll(cases), {
      planted: options.fit ? scorePlanted(options.evidence) : undefined,
      calibrates: options.calibrate,
    });
}

main().catch((error) => {
  console.error(error.message === usage ? usage : error);
  process.exitCode = 2;
});
