import { gzipSync } from 'node:zlib';
import { rarityFile } from '../../../server/analysis/evidence/rarity';
import type { Session } from '../../../server/analysis/session';
import { Random } from '../../../server/base/random';
import { writeAtomically } from '../../../server/base/storage/cache';
import { withScratch } from '../../../server/base/storage/scratch';
import { passTests } from '../../../server/components/llvm/regression-tests';
import { LlvmTool } from '../../../server/components/llvm/tools';
import { withSession } from '../../../server/operations/session';
import type { Manifest } from '../../../server/toolchain/builder';
import { TestCoverage } from '../../../server/toolchain/coverage/test-coverage';
import { quietHost, type Case } from '../corpus';
import { measure, store } from '../measure';
import { expose, type Exposure, type PassTest } from './exposure';
import type { Fault } from './faults';
import { faultyToolchain, type FaultyToolchain } from './faulty-toolchain';
import { plantedSet } from './score';

/** How many faults each pass gets at most. Those with the most reported bugs get the most. */
export const usualPlan =
  'instcombine:130,slp-vectorizer:100,loop-vectorize:40,instsimplify:25,simplifycfg:25,indvars:15,loop-unroll:15,' +
  'vector-combine:15,gvn:10,reassociate:10,constraint-elimination:8,aggressive-instcombine:8,correlated-propagation:8,' +
  'ipsccp:8,jump-threading:8,licm:8,loop-idiom:8,loop-reduce:8,memcpyopt:8,newgvn:8,simple-loop-unswitch:8,sroa:8,' +
  'dse:5,inline:5,loop-fusion:5,loop-interchange:5,loop-rotate:5';

const triesPerFault = 25;
// Most faults that show at all are crashes, and reported bugs are about half.
const mostCrashes = 0.6;
const oddsOf = { guard: 2, call: 0.9, condition: 0.7, case: 0.7 };

/** Plants faults in a copy of the compiler, one at a time, and stores the evidence on each. `plan` is like `usualPlan`. */
export function plant(original: Manifest, plan: string, evidence: string): Promise<void> {
  return withScratch(async (scratch) => {
    process.env.FAULTLINE_CACHE = scratch.freshDirectory();
    const copy = await faultyToolchain(original, scratch.freshDirectory());
    for (const [pass, most] of plan.split(',').map((entry) => entry.split(':'))) {
      await withSession({}, quietHost, (session) => plantInPass(pass, Number(most), copy, evidence, session));
    }
  });
}

async function plantInPass(pass: string, most: number, copy: FaultyToolchain, evidence: string, session: Session) {
  const { testsOf, leaveOut } = await runTests(pass, copy, session);
  const random = new Random(1);
  const lot = ({ omits, owner }: Fault) =>
    -Math.log(random.next()) / oddsOf[omits] / (owner.path.includes('/Analysis/') ? 0.3 : 1);
  const drawn = copy.faultsIn(new Set(testsOf.keys())).map((fault) => ({ fault, lot: lot(fault) }));
  const kept: { fault: Fault; kind: string }[] = [];
  for (const { fault } of drawn.sort((a, b) => a.lot - b.lot).slice(0, triesPerFault * most)) {
    const { owner, block } = fault;
    if (kept.length >= most) break;
    if (kept.filter((it) => it.fault.owner === owner).length >= 3 + (owner.endLine - owner.line) / 60) continue;
    const tests = random.shuffled(testsOf.get(block));
    await copy.withPatches(fault, async () => {
      const exposure = await withSession({ jobs: 1 }, quietHost, ({ runner }) => expose(tests, runner));
      const crashes = kept.filter(({ kind }) => kind === 'crash').length;
      if (!exposure || (exposure.kind === 'crash' && crashes >= mostCrashes * most)) return;
      await leaveOut(exposure.test);
      const bug = caseOf(`${pass}-${kept.push({ fault, kind: exposure.kind })}`, fault, exposure, copy.toolchain.id);
      const measurement = await copy.withoutTraces(fault, () => measure(bug, ['default']));
      await store(evidence, bug, { ...measurement, planted: bug });
      const result = measurement.error ?? measurement.report.failure.summary;
      console.error(`${bug.id}, without a ${fault.omits} at ${owner.path}:${fault.line}: ${result}`);
    });
  }
}

function caseOf(id: string, { owner: { path, name }, line }: Fault, { ir, test }: Exposure, toolchain: string): Case {
  return {
    set: plantedSet,
    id,
    request: { source: { name: 'planted.ll', text: ir }, compiler: 'opt', args: test.args, toolchain, baseline: true },
    fix: { files: [path], functions: { [path]: [name] }, lines: { [path]: [line] } },
  };
}

/** Runs the tests that rarity counts. Those that run the pass alone may expose a fault. */
async function runTests(pass: string, { toolchain }: FaultyToolchain, session: Session) {
  const opt = await LlvmTool.open('opt', { toolchain, session });
  const sample = passTests([pass], opt, toolchain.sourceRoot);
  const runsItAlone = new RegExp(`(^| )--?passes[= ]([\\w-]+\\()*${pass}(<[^>]*>)?\\)*( |$)`);
  const reached: Uint32Array[] = [];
  const testsOf = new Map<number, PassTest[]>();
  const isInPass = (block: number) => /\/lib\/(Transforms|Analysis)\//.test(opt.probe.map.locate(block)?.path ?? '');
  for (const { args: all } of await sample.commands()) {
    // The last are -S, the file, -o and /dev/null.
    const [args, path] = [all.slice(0, -4).filter((arg) => arg !== '-S'), all.at(-3)];
    const command = opt.command([...args, '-S', path]);
    const { output, coverage } = await opt.run(command, { probe: { coverage: true, blockLimit: 30_000_000 } });
    const index = coverage && reached.push(coverage.blocks) - 1;
    if (!output || !coverage || !runsItAlone.test(args.join(' '))) continue;
    if (args.some((arg) => /disable-output|print|remarks|stats/.test(arg))) continue;
    const test = { index, path, args, command, output, work: coverage.timing.end };
    for (const block of coverage.blocks) {
      if (!testsOf.get(block)?.push(test) && isInPass(block)) testsOf.set(block, [test]);
    }
  }
  // A running executable cannot be written.
  await session.runner.close();

  /** Stores rarity as if the test were not written yet. */
  function leaveOut({ index }: PassTest) {
    const others = reached.filter((_, at) => at !== index);
    const coverage = TestCoverage.forTests(others.length);
    others.forEach((blocks, test) => coverage.add(test, blocks));
    return writeAtomically(rarityFile(toolchain, opt.probe.map, sample), gzipSync(coverage.toBytes(), { level: 1 }));
  }
  return { testsOf, leaveOut };
}
