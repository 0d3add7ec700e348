import type { Session } from '../session';
import { BlockMap } from './block-map';
import { BlockProbe } from './block-probe';
import { openLcovProbe } from './lcov/lcov-probe';
import type { Instrumentation, Probe } from './types';

interface Tool {
  instrumentation?: Instrumentation;
}

const opened = new WeakMap<Session, Map<Tool, Promise<Probe | undefined>>>();

/** Undefined for a tool that is not instrumented. A session opens each tool once. */
export function openProbe(tool: Tool, session: Session): Promise<Probe | undefined> {
  const probes = opened.get(session) ?? new Map<Tool, Promise<Probe | undefined>>();
  opened.set(session, probes);
  if (!probes.has(tool)) probes.set(tool, createProbe(tool, session));
  return probes.get(tool)!;
}

async function createProbe({ instrumentation }: Tool, session: Session): Promise<Probe | undefined> {
  if (instrumentation?.kind === 'blocks') return new BlockProbe(await BlockMap.load(instrumentation.mapFile), session);
  return instrumentation && openLcovProbe(instrumentation, session);
}
