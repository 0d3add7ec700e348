// Captures a call on which the passes make a function go wrong, as a program that stands alone.
import { sortBy } from 'lodash-es';
import { setImmediate } from 'node:timers/promises';
import { callsIn, captureRuntime } from '../../../analysis/capture/log';
import type { Judge } from '../../../analysis/judges/judge';
import { guarded, interpret } from '../../../ir/interpreter';
import { readModule } from '../../../ir/reader';
import { OptStage } from '../../llvm-opt/stage';
import { linkIr } from '../link';
import { instrumented, outlineOf } from './instrument';
import { replayOf } from './replay';

const stepsForOneCall = 200_000;

/** `stage` holds the function, and links with the rest of its program. Undefined where no recorded call shows the fault. */
export async function capturedCall(stage: OptStage, name: string, judge: Judge): Promise<string | undefined> {
  const { linkFlags, session } = stage.setup;
  const module = readModule(stage.input);
  const entry = module.functions.get(name)!;
  const outline = name === '@main' ? undefined : outlineOf(module, entry);
  if (!outline || !judge.capture) return undefined;
  session.host.progress({ stage: 'Recording real calls', detail: name.slice(1) });
  const [built, { output }] = await Promise.all([
    linkIr(instrumented(module, entry, outline), [...linkFlags, '-xc', captureRuntime(session), '-xnone'], stage.setup),
    stage.compile({}),
  ]);
  if (!built || output === undefined) return undefined;
  const optimised = readModule(output);
  for (const events of sortBy(callsIn(await judge.capture(built)), 'length')) {
    await setImmediate();
    const replay = guarded(() => replayOf(module, entry, outline, events));
    const before = replay && interpret(replay(module), [], stepsForOneCall);
    if (before?.result !== 'finished' || before.status !== 0) continue;
    const after = interpret(replay!(optimised), [], stepsForOneCall);
    const isSame = after.result === 'finished' && after.status === 0 && after.output.equals(before.output);
    if (!isSame && after.result !== 'no verdict') return replay!(module);
  }
  return undefined;
}
