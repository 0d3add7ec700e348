// Runs long server calls with progress and cancellation.
import * as vscode from 'vscode';
import type { Progress } from '../../server/base/protocol/operations';
import type { Report } from '../../server/base/protocol/report';
import type { OperationName, RequestOf, ResultOf } from '../../server/operations';
import { plain } from './plain-text';
import type { CallOptions, Server } from './server';
import { newestOnly, setContext, windowCaughtUp } from './window';

export interface Task {
  operation: OperationName;
  title: string;
  /** The id of the run that it belongs to. */
  run?: string;
  progress?: Progress;
  cancel(): void;
}

/** The operations that make a run's report. */
export const isolating = ['isolate', 'project'] as const;

/** The server calls that take long enough to need progress and a way to cancel. */
export class Tasks {
  /** Oldest first. */
  readonly running = new Set<Task>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async run<N extends OperationName>(
    title: string,
    operation: N,
    params: RequestOf<N>,
    onReport?: (report: Report) => void,
    { bounds, token, run }: Pick<CallOptions, 'bounds' | 'token'> & Pick<Task, 'run'> = {},
  ): Promise<ResultOf<N>> {
    const cancellation = new vscode.CancellationTokenSource();
    const task: Task = { operation, title, run, cancel: () => cancellation.cancel() };
    token?.onCancellationRequested(task.cancel);
    const options = { title: plain(title), location: vscode.ProgressLocation.Notification, cancellable: true };
    this.log.info(title);
    this.running.add(task);
    setContext('busy', true);
    this.changed.fire();
    try {
      return await vscode.window.withProgress(options, (notification, button) => {
        button.onCancellationRequested(task.cancel);
        const show = newestOnly((progress: Progress) => {
          notification.report({ message: plain(describeProgress(progress)) });
          this.changed.fire();
          return windowCaughtUp();
        });
        return this.server.call(operation, params, {
          token: cancellation.token,
          bounds,
          onUpdate: (update) => {
            if (update.type === 'report') onReport?.(update.report);
            if (update.type !== 'progress') return;
            if (update.progress.stage !== task.progress?.stage) this.log.info(update.progress.stage);
            task.progress = update.progress;
            void show(update.progress);
          },
        });
      });
    } finally {
      this.running.delete(task);
      setContext('busy', this.running.size > 0);
      this.changed.fire();
    }
  }

  /** The newest that does one of these, for the given run or for any. */
  find(operations: readonly OperationName[], run?: string): Task | undefined {
    return [...this.running].findLast((task) => operations.includes(task.operation) && (!run || task.run === run));
  }
}

// Each stage counts from zero again, and a notification's bar cannot go back. So the share is given in words.
function describeProgress({ stage, detail, fraction }: Progress): string {
  const share = fraction === undefined ? '' : ` ${Math.floor(fraction * 100)}%`;
  return `${stage}${share}${detail ? ` (${detail})` : ''}`;
}
