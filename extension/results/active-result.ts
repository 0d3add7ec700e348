// Holds the report that is open, tells the views when it changes, and builds the requests that run its case again.
import * as vscode from 'vscode';
import type { IsolateRequest, ReplayRequest } from '../../server/base/protocol/operations';
import type { RunStatus } from '../../server/base/protocol/panel';
import type { Report } from '../../server/base/protocol/report';
import { command, Problem } from '../shell/errors';
import { onSettingChange, runOptions, setting, withSettings } from '../shell/settings';
import type { FixCheck } from './history';
import { Ranking } from './ranking';
import type { SourceRoot } from './source-root';

export interface Result {
  /** Its name in the history. */
  id: string;
  report: Report;
  status: RunStatus;
  /** Heat is shown in the first. The others may still hold a file as it was measured. */
  roots: SourceRoot[];
  /** What the user asked for. Absent for a report from elsewhere, whose flags are not the user's word. */
  request?: IsolateRequest;
  check?: FixCheck;
}

const nothing = { files: [], functions: [], spans: [] };

/** The one report that the heat, the views and the timeline show. */
export class ActiveResult {
  /** Changed only through `show` and `update`. */
  current?: Result;
  /** The step to which the ranking is limited. */
  step?: number;
  /** The run that was started last, unless the user has opened a report since. No other opens itself. */
  awaited?: string;
  private ranked?: Ranking;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly subscriptions = [this.changed, onSettingChange('heat', () => this.refresh())];
  readonly onDidChange = this.changed.event;

  get root(): SourceRoot | undefined {
    return this.current?.roots[0];
  }

  get ranking(): Ranking {
    const view = { step: this.step, amount: Math.max(1, setting<number>('heat.lines') ?? 50) };
    return (this.ranked ??= new Ranking(this.current?.report ?? nothing, view));
  }

  require(): Result {
    if (this.current) return this.current;
    throw new Problem('No report is open. Right-click a reproducer and choose "Faultline: Isolate Compiler Bug".', {
      'Open Report': command('faultline.openReport'),
      'Try the Example': command('faultline.tryExample'),
    });
  }

  /** `step` limits the ranking of a report that is not shown yet. */
  show(result: Result | undefined, step?: number): void {
    if (result?.id !== this.current?.id) this.step = step;
    this.current = result;
    this.refresh();
  }

  /** Does nothing if the user has moved on to another report. */
  update(id: string, change: Partial<Result>): void {
    if (this.current?.id === id) this.show({ ...this.current, ...change });
  }

  limitTo(step: number | undefined): void {
    this.step = step;
    this.refresh();
  }

  private refresh(): void {
    this.ranked = undefined;
    this.changed.fire();
  }
}

const reportSource = ({ report, request }: Result) => ({ report, own: request !== undefined });

/** The request that compiles a result's case again, as it was measured. */
export const rerunRequest = (result: Result): IsolateRequest => withSettings({ source: reportSource(result) });

export const replayRequest = (result: Result): ReplayRequest => ({ ...reportSource(result), options: runOptions() });
