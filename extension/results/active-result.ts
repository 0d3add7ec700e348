// Holds the report that is open, and tells the views when it changes.
import * as vscode from 'vscode';
import type { IsolateRequest } from '../../server/base/protocol/operations';
import type { RunStatus } from '../../server/base/protocol/panel';
import type { Report } from '../../server/base/protocol/report';
import { command, Problem } from '../shell/errors';
import { onSettingChange, setting } from '../shell/settings';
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
}

const nothing = { files: [], functions: [], spans: [] };

/** The one report that the heat, the views and the timeline show. */
export class ActiveResult implements vscode.Disposable {
  private result?: Result;
  private limitedTo?: number;
  private ranked?: Ranking;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly watcher = onSettingChange('heat', () => this.refresh());
  readonly onDidChange = this.changed.event;

  get current(): Result | undefined {
    return this.result;
  }

  get root(): SourceRoot | undefined {
    return this.result?.roots[0];
  }

  /** The step to which the ranking is limited. */
  get step(): number | undefined {
    return this.limitedTo;
  }

  get ranking(): Ranking {
    const view = { step: this.limitedTo, amount: Math.max(1, setting<number>('heat.lines') ?? 50) };
    return (this.ranked ??= new Ranking(this.result?.report ?? nothing, view));
  }

  require(): Result {
    if (this.result) return this.result;
    throw new Problem('No report is open. Right-click a reproducer and choose "Faultline: Isolate Compiler Bug".', {
      'Open Report': command('faultline.openReport'),
      'Try the Example': command('faultline.tryExample'),
    });
  }

  /** `step` limits the ranking of a report that is not shown yet. */
  show(result: Result | undefined, step?: number): void {
    if (result?.id !== this.result?.id) this.limitedTo = step;
    this.result = result;
    this.refresh();
  }

  /** Does nothing if the user has moved on to another report. */
  update(id: string, change: Partial<Result>): void {
    if (this.result?.id === id) this.show({ ...this.result, ...change });
  }

  limitTo(step: number | undefined): void {
    this.limitedTo = step;
    this.refresh();
  }

  dispose(): void {
    this.watcher.dispose();
    this.changed.dispose();
  }

  private refresh(): void {
    this.ranked = undefined;
    this.changed.fire();
  }
}
