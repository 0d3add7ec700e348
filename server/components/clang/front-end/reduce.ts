// Reduces the source of a failure in clang's front end.
import type { Judge } from '../../../analysis/judges/judge';
import { countLines, reductionOfSource } from '../../../analysis/reduce/cvise';
import type { Reproduction } from '../../../analysis/reproduce/attempt';
import { Compiled } from '../../../analysis/stages/types';
import { diagnostic } from '../../../base/diagnostics';
import { Cancelled } from '../../../base/diagnostics/errors';
import type { Reduction } from '../../../base/protocol/report';
import { errorsIn } from './crash-lines';
import { minimise, tidied } from './minimise';
import type { FrontEndStage } from './stage';

/** It brings no new kind of error, so that a crash on valid code stays one, and a test shows only what matters. */
export async function reduceSource(stage: FrontEndStage, judge: Judge, original: Reproduction): Promise<Reduction> {
  const { reproducer, args, session, toolchain, compiled } = original;
  const kindsIn = ({ process }: Compiled) => errorsIn(process.stderr).map(({ text }) => text.replace(/'.*?'|\d+/g, ''));
  const allowed = [...kindsIn(compiled), ...kindsIn(await stage.compile({}))];
  const stillFails = async (input: string) => {
    const { outcome, compiled } = await judge.trial(stage, { input });
    return outcome === 'fail' && kindsIn(compiled).every((kind) => allowed.includes(kind));
  };
  let best = stage.input;
  const onSmaller = (source: string) => {
    best = source;
    session.host.progress({ stage: 'Reducing the source', detail: `${countLines(source)} lines` });
  };
  const tryText = async (source: string) => (await stillFails(source)) && (onSmaller(source), true);
  const reduce = async () => {
    await tryText(tidied(best));
    await minimise(best, { stillFails, toTokens: true, onSmaller });
    await tryText(tidied(best));
  };
  try {
    await reduce();
    // A test should stand alone.
    if (/^\s*#\s*include/m.test(best)) {
      const source = { ...reproducer, content: Buffer.from(best) };
      const whole = await session.compilers.named('clang').preprocess!(source, args, toolchain, session);
      if (await tryText(whole.replace(/^# \d+ .*\n/gm, ''))) await reduce();
    }
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
  }
  const isCancelled = session.host.signal.aborted;
  const command = [...args, ...(stage.generatesIr() ? ['-S', '-emit-llvm', '-o', '-'] : ['-fsyntax-only'])];
  const notes = [...(isCancelled ? [diagnostic('reduction-cancelled')] : []), ...original.diagnostics];
  return reductionOfSource(best, command, judge.failure.summary, notes, original);
}
