// Opens the probe that suits a tool's instrumentation.
import { perContext, type RunContext } from '../../base/process/context';
import { BlockMap } from './block-map';
import { BlockProbe } from './block-probe';
import { openLcovProbe } from './lcov/lcov-probe';
import type { Instrumentation, Probe } from './types';

type Measured = { instrumentation?: Instrumentation };

/** Undefined for a tool that is not instrumented. */
export const openProbe = perContext(createProbe);

async function createProbe({ instrumentation }: Measured, session: RunContext): Promise<Probe | undefined> {
  if (instrumentation?.kind === 'blocks') return new BlockProbe(await BlockMap.load(instrumentation.mapFile), session);
  return instrumentation && openLcovProbe(instrumentation, session);
}
