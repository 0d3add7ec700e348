// Runs llvm-reduce with a judge as its interestingness test.
import { endedEarly, openTestBridge } from '../../../analysis/reduce/test-bridge';
import { errorOf } from '../../../base/diagnostics/errors';
import { memoByText } from '../../../base/storage/memo';
import { irIn, isMir } from '../../../ir/mir';
import { countLines, withoutOrigin } from '../../../ir/text';
import type { Toolchain } from '../../../toolchain/types';
import type { Context } from '../tools';
import { architectureOf, tripleOf } from '../versions/targets';

/** One run of llvm-reduce gets as long as this many compiles may take. */
const timeoutsPerReduction = 12;

export function findLlvmReduce({ id, tools }: Toolchain): string {
  const path = tools['llvm-reduce']?.path;
  if (path) return path;
  throw errorOf('no-llvm-reduce', { toolchain: id }).offering('prepare');
}

type StillFails = (ir: string) => Promise<boolean>;

/** The smallest IR that llvm-reduce finds to be still failing, before it ends or its time does. */
export async function reduceFully(ir: string, stillFails: StillFails, context: Context, args: readonly string[] = []) {
  const flags = await flagsToReduce(ir, args, context);
  const { best, result } = await runLlvmReduce(ir, stillFails, flags, Infinity, context);
  return { ir: best, note: result && endedEarly('llvm-reduce', result, secondsFor(context), context.session) };
}

export async function flagsToReduce(ir: string, args: readonly string[], context: Context): Promise<string[]> {
  if (isMir(ir)) return flagsForMir(ir, args);
  // That pass runs the optimiser inside llvm-reduce, where the bug would strike too.
  return (await deltaPasses(context)).has('ir-passes') ? ['--skip-delta-passes=ir-passes'] : [];
}

/** MIR can only be read for a target, which the command's `args` may name. */
function flagsForMir(mir: string, args: readonly string[]): string[] {
  const ir = irIn(mir);
  const processor = /(?:^| )--?(mcpu|mattr)[= ](\S+)/g;
  const given = [...args.join(' ').matchAll(processor)].map(([, name, value]) => `-${name}=${value}`);
  return ['-x=mir', `-mtriple=${tripleOf(ir, args) ?? architectureOf(ir, args)}`, ...given];
}

/** Those that take out the most code for each trial. */
const coarsePasses = [
  ...['functions', 'function-bodies', 'simplify-conditionals-true', 'simplify-conditionals-false'],
  ...['unreachable-basic-blocks', 'basic-blocks', 'instructions', 'simplify-cfg', 'operands-zero', 'instructions'],
];

export async function reduceQuickly(ir: string, stillFails: StillFails, trials: number, context: Context) {
  const offered = await deltaPasses(context);
  const flags = [
    `--delta-passes=${coarsePasses.filter((name) => offered.has(name)).join()}`,
    '--max-pass-iterations=2',
  ];
  return (await runLlvmReduce(ir, stillFails, flags, trials, context)).best;
}

const secondsFor = ({ session }: Context) => session.timeoutSeconds * timeoutsPerReduction;

async function deltaPasses({ toolchain, session }: Context): Promise<Set<string>> {
  const { stdout, stderr } = await session.runner.run({
    file: findLlvmReduce(toolchain),
    args: ['--print-delta-passes'],
  });
  return new Set((stdout + stderr).split(/\s+/));
}

/** Without a result where the trials ran out first. */
async function runLlvmReduce(ir: string, stillFails: StillFails, flags: string[], trials: number, context: Context) {
  const { toolchain, session } = context;
  const { scratch, host } = session;
  const stop = new AbortController();
  const extension = isMir(ir) ? '.mir' : '.ll';
  let best = ir;
  let tried = 0;
  const memo = memoByText<boolean>();
  const isInteresting = async (printed: string) => {
    const candidate = withoutOrigin(printed);
    if (stop.signal.aborted) return false;
    const fails = await memo([candidate], () => stillFails(candidate));
    if (fails) best = candidate;
    host.progress({ stage: 'Reducing the IR', detail: `${countLines(best)} lines after ${++tried} tries` });
    if (tried >= trials) stop.abort();
    return fails;
  };

  const bridge = await openTestBridge(session);
  const [test, ...testArgs] = bridge.command;
  const runner = session.runner.apart(stop.signal);
  const [served, ran] = await Promise.allSettled([
    bridge.serve(isInteresting).finally(() => stop.abort()),
    runner
      .run({
        file: findLlvmReduce(toolchain),
        args: [
          ...[`--test=${test}`, ...testArgs.map((arg) => `--test-arg=${arg}`), ...flags],
          ...['-o', scratch.freshPath(extension), scratch.store(ir, extension)],
        ],
        cwd: scratch.directory,
        env: { LLVM_DISABLE_SYMBOLIZATION: '1' },
        limits: { seconds: secondsFor(context) },
      })
      .finally(() => bridge.close()),
  ]);
  if (served.status === 'rejected') throw served.reason;
  if (ran.status === 'fulfilled') return { best, result: ran.value };
  if (tried < trials) throw ran.reason;
  return { best };
}
