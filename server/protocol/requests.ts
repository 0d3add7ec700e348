import type { ErrorKind, Remedy } from './errors';
import type {
  CheckFixRequest,
  DebugCommand,
  FixResult,
  IsolateRequest,
  PrepareRequest,
  Progress,
  Reduction,
  ReproducerSource,
  RunOptions,
  StepDiff,
  ToolchainInfo,
} from './operations';
import type { CompilerName, Report } from './report';

export type Family = ToolchainInfo['family'];

/** What the server makes of a reproducer before anything is compiled. */
export interface Detection {
  /** In the order in which they are tried. Without `args`, the usual levels are. */
  commands: { compiler: CompilerName; args?: string[]; origin: string }[];
  /** Every compiler that reads this input. */
  compilers: { name: CompilerName; family: Family }[];
  /** Why the input's own command cannot be used. */
  problem?: string;
}

/** One way to get an instrumented compiler on this machine. */
export interface SetupChoice {
  family: Family;
  label: string;
  detail: string;
  request: PrepareRequest;
  /** What the user has yet to supply. */
  asks?: 'libraries' | 'folders';
}

export interface ExportChoice {
  format: string;
  label: string;
  detail: string;
  /** Of the exported file, with the dot. */
  extension: string;
}

interface Signatures {
  detect(source: ReproducerSource): Detection;
  isolate(request: IsolateRequest): Report;
  /** The request that repeats a report, with the flags that are safe to take from a stranger. */
  requestFromReport(report: Report): IsolateRequest;
  stepDiff(params: { report: Report; step: number; options: RunOptions }): StepDiff;
  debugCommand(params: { report: Report; options: RunOptions }): DebugCommand;
  reduce(request: IsolateRequest): Reduction;
  checkFix(request: CheckFixRequest): FixResult;
  exportChoices(none: null): ExportChoice[];
  exportReport(params: { report: Report; format: string; reduction?: Reduction }): string;
  setupChoices(workspaceFolders: string[]): SetupChoice[];
  prepare(request: PrepareRequest): ToolchainInfo;
  listToolchains(none: null): ToolchainInfo[];
  /** Quicker than the full list: no stock compilers and no sizes. */
  preparedToolchains(none: null): ToolchainInfo[];
  chooseToolchain(id: string): void;
  removeToolchain(id: string): void;
}

export type OperationName = keyof Signatures;
export type ParamsOf<N extends OperationName> = Parameters<Signatures[N]>[0];
export type ResultOf<N extends OperationName> = ReturnType<Signatures[N]>;

/** The language server's own methods. Cancelling is the protocol's `$/cancelRequest`. */
export const methods = {
  /** Request from the editor: `Call` → `Answer`. */
  run: 'faultline/run',
  /** Notification from the server: `CallEvent`. */
  event: 'faultline/event',
  /** Request from the server: a question → whether the user agrees. */
  confirm: 'faultline/confirm',
} as const;

export interface Call<N extends OperationName = OperationName> {
  /** Chosen by the editor, and repeated in the call's events. */
  id: number;
  name: N;
  params: ParamsOf<N>;
}

export type Answer<T = unknown> =
  | { status: 'done'; value: T }
  | { status: 'cancelled' }
  /** Without a kind, the fault is ours. */
  | { status: 'failed'; message: string; kind?: ErrorKind; remedy?: Remedy };

export type Update =
  { type: 'progress'; progress: Progress } | { type: 'log'; message: string } | { type: 'report'; report: Report };

export interface CallEvent {
  id: number;
  update: Update;
}
