import * as z from 'zod';
import type { Progress } from './operations';
import type { Failure, Step } from './report';

export type RunStatus = 'running' | 'finished' | 'stopped';

export interface PanelSuspect {
  rank: number;
  path: string;
  line: number;
  function: string;
  reasons: string[];
}

/** The part of a report that the timeline shows. */
export interface PanelReport {
  /** The same for all versions of one run's report. */
  id: string;
  status: RunStatus;
  name: string;
  command: string;
  toolchain: string;
  compilerRuns: number;
  seconds: number;
  failure: Failure;
  steps: Step[];
  /** The best few lines of each causal step, by its id. */
  suspects: Record<number, PanelSuspect[]>;
  notes: string[];
  /** Why no line can be shown, where none can. */
  missing?: 'toolchain' | 'source';
  /** The libraries that may be at fault, and are not instrumented. */
  uninstrumented?: string[];
  /** The step to which the heat is limited. */
  heatStep?: number;
}

export type ToPanel = { type: 'report'; report?: PanelReport } | { type: 'progress'; progress: Progress };

/** All that the panel can ask for. Each is a command, after `faultline.`. */
export const panelActions = [
  'cancel',
  'reduce',
  'export',
  'checkFix',
  'prepare',
  'addMissingCode',
  'chooseSourceRoot',
] as const;
export type PanelAction = (typeof panelActions)[number];

/** The panel shows a stranger's text, so the editor checks what comes back from it. */
export const fromPanel = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), path: z.string(), line: z.number().int() }),
  z.object({ type: z.literal('diff'), step: z.number().int() }),
  z.object({ type: z.literal('limitHeat'), step: z.number().int().optional() }),
  z.object({ type: z.literal('action'), action: z.enum(panelActions) }),
]);
export type FromPanel = z.infer<typeof fromPanel>;
