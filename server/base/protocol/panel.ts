// The messages between the editor and the timeline panel.
import * as z from 'zod';
import type { Change, DecisiveBranch, Explanation } from './explanation';
import type { Progress } from './operations';
import type { Report, Step } from './report';

export type RunStatus = 'running' | 'finished' | 'stopped';

export interface PanelFunction {
  rank: number;
  name: string;
  path: string;
  line: number;
  /** Its best few. */
  lines: { rank: number; path: string; line: number; code?: string; reasons: string[] }[];
}

/** A change, or the instruction that a crash had in hand, which is shown in the same way. */
export type ShownChange = Pick<
  Change,
  'text' | 'was' | 'by' | 'beforeLine' | 'afterLine' | 'wrong' | 'why' | 'origin'
> & {
  kind: Change['kind'] | 'handled';
  /** Its place among those of the report. */
  index: number;
};

export interface PanelStory {
  sentence: string;
  /** Where a front end crashed, and on what. Each is a first line and its details. */
  inSource?: string[][];
  /** The arguments of the counterexample. */
  inputs: { name: string; value: string }[];
  /** The wrong ones, or else all where they are few. */
  changes: ShownChange[];
  changeCount: number;
  patterns?: Explanation['patterns'];
  findings?: Explanation['findings'];
  /** Inside a vectoriser, without their texts. */
  transforms: { path: string; line: number; function: string; isUnfinished: boolean }[];
  branches: DecisiveBranch[];
}

export type PanelStep = Step & { className?: string };

/** The part of a report that the timeline shows. */
export interface PanelReport extends Pick<Report, 'stats' | 'failure'> {
  /** The same for all versions of one run's report. */
  id: string;
  status: RunStatus;
  name: string;
  command: string;
  toolchain: string;
  /** The names of the guilty passes. */
  guilty: string[];
  story?: PanelStory;
  steps: PanelStep[];
  functions: PanelFunction[];
  /** How far those can be trusted, once the ranking is final. */
  confidence?: { sentence: string; isFlat: boolean };
  /** Those of each causal step, by its id, where there are several such steps. */
  stepFunctions: Record<number, PanelFunction[]>;
  /** Every line above is as it was measured. These are the numbers of those that edits have moved, by `path:line`. */
  moved: Record<string, number>;
  /** Reasons to doubt that the compiler is at fault. */
  warnings: string[];
  notes: string[];
  /** Why no line can be shown, where none can. */
  missing?: 'toolchain' | 'source';
  /** The libraries that may be at fault, and are not instrumented. */
  uninstrumented?: string[];
  /** The step to which the heat is limited. */
  heatStep?: number;
  heatOff?: boolean;
  check?: { summary: string; isOutdated?: boolean };
  next: NextStep;
}

export type NextStep = 'cancel' | 'pickSuspect' | 'reduce' | 'checkFix' | 'writeRegressionTest' | 'describeFix';

export type ToPanel = { type: 'report'; report?: PanelReport } | { type: 'progress'; progress: Progress };

/** All that the panel can ask for. Each is a command, after `faultline.`. */
const panelActions = [
  'cancel',
  'reduce',
  'export',
  'pickSuspect',
  'checkFix',
  'writeRegressionTest',
  'describeFix',
  'prepare',
  'addMissingCode',
  'chooseSourceRoot',
  'toggleHeat',
] as const;
export type PanelAction = (typeof panelActions)[number];

/** The panel shows a stranger's text, so the editor checks what comes back from it. */
export const fromPanel = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), path: z.string(), line: z.number().int() }),
  z.object({ type: z.literal('debug'), path: z.string(), line: z.number().int(), hit: z.number().int().optional() }),
  z.object({ type: z.literal('change'), index: z.number().int() }),
  z.object({ type: z.literal('transform'), index: z.number().int() }),
  z.object({ type: z.literal('diff'), step: z.number().int() }),
  z.object({ type: z.literal('limitHeat'), step: z.number().int().optional() }),
  z.object({ type: z.literal('action'), action: z.enum(panelActions) }),
]);
export type FromPanel = z.infer<typeof fromPanel>;
