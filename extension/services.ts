// The state and helpers that all features share.
import * as vscode from 'vscode';
import { messageOf } from '../server/base/diagnostics/errors';
import { ActiveResult } from './results/active-result';
import { History, type SavedRun } from './results/history';
import { MeasuredTexts } from './results/measured-texts';
import { OpenSources } from './results/open-sources';
import { showError } from './shell/errors';
import { Server } from './shell/server';
import { setting } from './shell/settings';
import { Tasks } from './shell/tasks';
import { VirtualDocuments } from './shell/virtual-documents';

/** What features share. They reach each other only through this, or through commands. */
export class Services {
  readonly log = vscode.window.createOutputChannel('Faultline', { log: true });
  readonly active = new ActiveResult();
  readonly documents = new VirtualDocuments();
  readonly sources: OpenSources;
  readonly server: Server;
  readonly tasks: Tasks;
  readonly history: History;

  constructor(readonly context: vscode.ExtensionContext) {
    this.server = new Server(context.asAbsolutePath('dist/server.js'), this.log);
    this.tasks = new Tasks(this.server, this.log);
    this.history = new History(this.storagePath('history'));
    const fromToolchain = (hash: string) => this.server.call('measuredText', hash).catch(() => undefined);
    this.sources = new OpenSources(this.active, new MeasuredTexts(this.history, fromToolchain));
    this.own(this.log, ...this.active.subscriptions, ...this.documents.subscriptions, ...this.sources.subscriptions);
  }

  own(...disposables: vscode.Disposable[]): void {
    this.context.subscriptions.push(...disposables);
  }

  storagePath(...names: string[]): string {
    return vscode.Uri.joinPath(this.context.globalStorageUri, ...names).fsPath;
  }

  /** Adds a run to the history. */
  async remember(run: SavedRun): Promise<void> {
    await this.history.save(run, Math.max(1, setting<number>('history.size') ?? 50));
    await vscode.commands.executeCommand('faultline.refreshHistory');
  }

  /** Adds to a run, whether or not it is still the open one. */
  async amend(id: string, change: Pick<Partial<SavedRun>, 'report' | 'check'>): Promise<void> {
    this.active.update(id, change);
    await this.history
      .update(id, change)
      .catch((error) => this.log.warn(`Not kept in the history: ${messageOf(error)}`));
  }

  /** Registers `faultline.<name>`. Whatever it throws is shown with a next step. */
  command<Args extends unknown[]>(name: string, handler: (...args: Args) => unknown): void {
    const guarded = async (...args: Args): Promise<unknown> => {
      try {
        return await handler(...args);
      } catch (error) {
        return showError(error, this.log, { again: () => guarded(...args) });
      }
    };
    this.own(vscode.commands.registerCommand(`faultline.${name}`, guarded));
  }
}
