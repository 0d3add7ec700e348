import type { Session } from '../../analysis/session';
import { perSession } from '../../base/process/per-session';
import { BlockMap } from './block-map';
import { BlockProbe } from './block-probe';
import { openLcovProbe } from './lcov/lcov-probe';
import type { Instrumentation, Probe } from './types';

interface Tool {
  instrumentation?: Instrumentation;
}

/** Undefined for a tool that is not instrumented. */
export const openProbe = perSession(createProbe);

async function createProbe({ instrumentation }: Tool, session: Session): Promise<Probe | undefined> {
  if (instrumentation?.kind === 'blocks') return new BlockProbe(await BlockMap.load(instrumentation.mapFile), session);
  return instrumentation && openLcovProbe(instrumentation, session);
}
