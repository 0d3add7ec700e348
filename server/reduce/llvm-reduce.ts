import type { Context } from '../compilers/llvm/tools';
import { memoByText } from '../oracles/memo';
import { describeEnd, Runner, succeeded } from '../process/runner';
import { FaultlineError } from '../protocol/errors';
import type { Toolchain } from '../toolchain/types';
import { countLines, withoutOrigin } from './ir-text';
import { openTestBridge } from './test-bridge';

/** One run of llvm-reduce gets as long as this many compiles may take. */
const timeoutsPerReduction = 12;

export function findLlvmReduce({ id, tools }: Toolchain): string {
  const path = tools['llvm-reduce']?.path;
  if (path) return path;
  const wayOut = "Build it (`ninja llvm-reduce`) or install the same version's, and run `faultline prepare` again.";
  throw new FaultlineError('setup', `Toolchain ${id} has no llvm-reduce. ${wayOut}`, 'prepare');
}

/** The smallest IR that llvm-reduce finds to be still failing, before it ends or its time does. */
export async function runLlvmReduce(
  ir: string,
  stillFails: (ir: string) => Promise<boolean>,
  { toolchain, session }: Context,
): Promise<string> {
  const { scratch, host, notes } = session;
  const file = findLlvmReduce(toolchain);
  // That pass runs the optimiser inside llvm-reduce, where the bug would strike too.
  const offersPasses = await session.runner.run({ file, args: ['--print-delta-passes'] });
  const skipped = /\bir-passes\b/.test(offersPasses.stdout + offersPasses.stderr)
    ? ['--skip-delta-passes=ir-passes']
    : [];

  let best = ir;
  let tried = 0;
  const memo = memoByText<boolean>();
  const isInteresting = async (printed: string) => {
    const candidate = withoutOrigin(printed);
    const fails = await memo([candidate], () => stillFails(candidate));
    if (fails) best = candidate;
    host.progress({ stage: 'Reducing the IR', detail: `${countLines(best)} lines after ${++tried} tries` });
    return fails;
  };

  const bridge = await openTestBridge(session);
  const [test, ...testArgs] = bridge.command;
  const seconds = session.timeoutSeconds * timeoutsPerReduction;
  const failedToAnswer = new AbortController();
  // It waits for our trials, so it must not take their place in the session's pool.
  const runner = new Runner(AbortSignal.any([host.signal, failedToAnswer.signal]), 1, scratch.directory);
  const [served, ran] = await Promise.allSettled([
    bridge.serve(isInteresting).finally(() => failedToAnswer.abort()),
    runner
      .run({
        file,
        args: [
          ...[`--test=${test}`, ...testArgs.map((arg) => `--test-arg=${arg}`), ...skipped],
          ...['-o', scratch.freshPath('.ll'), scratch.store(ir, '.ll')],
        ],
        cwd: scratch.directory,
        env: { LLVM_DISABLE_SYMBOLIZATION: '1' },
        limits: { seconds },
      })
      .finally(() => bridge.close()),
  ]);
  if (served.status === 'rejected') throw served.reason;
  if (ran.status === 'rejected') throw ran.reason;

  if (ran.value.stopped === 'time') {
    notes.add(`llvm-reduce was stopped after ${seconds} s. Reduce the result again, or raise --timeout.`);
  } else if (!succeeded(ran.value)) {
    host.log(ran.value.stderr.slice(-4000));
    notes.add(`llvm-reduce ${describeEnd(ran.value)} before it was done, so the IR may not be minimal.`);
  }
  return best;
}
