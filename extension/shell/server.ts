// The client of Faultline's language server.
import * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { Cancelled, FaultlineError } from '../../server/base/diagnostics/errors';
import { methods, type Answer, type Call, type CallEvent, type Update } from '../../server/base/protocol/calls';
import type { Bounds } from '../../server/base/protocol/operations';
import { printable } from '../../server/base/text/printable';
import type { OperationName, RequestOf, ResultOf } from '../../server/operations';
import { command, Problem, ServerStopped } from './errors';
import { cacheSetting, sandboxSettings } from './settings';
import { confirm } from './window';

export interface CallOptions {
  token?: vscode.CancellationToken;
  /** Makes it a model's call. */
  bounds?: Bounds;
  onUpdate?(update: Update): void;
}

const neverCancelled = new vscode.CancellationTokenSource().token;

/** The only way to anything that runs. Starts the language server on first use, and again after it has died. */
export class Server {
  private client?: Promise<LanguageClient>;
  private nextId = 0;
  private readonly listeners = new Map<number, CallOptions['onUpdate']>();

  constructor(
    private readonly module: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async call<N extends OperationName>(name: N, params: RequestOf<N>, options: CallOptions = {}): Promise<ResultOf<N>> {
    requireTrust();
    const client = await (this.client ??= this.start());
    const call: Call = { id: this.nextId++, name, params, bounds: options.bounds, sandbox: sandboxSettings() };
    const token = options.token ?? neverCancelled;
    this.listeners.set(call.id, options.onUpdate);
    // The server answers even for a call that fails, so a rejection means that it is gone.
    const answer = await client
      .sendRequest<Answer<ResultOf<N>>>(methods.run, call, token)
      .catch(() => Promise.reject(token.isCancellationRequested ? new Cancelled() : new ServerStopped()))
      .finally(() => this.listeners.delete(call.id));
    if (answer.status === 'done') return answer.value;
    if (answer.status === 'cancelled') throw new Cancelled();
    throw answer.status === 'failed' ? new FaultlineError(answer.diagnostic, answer.remedy) : new Error(answer.message);
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.then((running) => running.dispose()).catch(() => undefined);
  }

  private start(): Promise<LanguageClient> {
    const forget = () => {
      if (this.client === started) this.client = undefined;
    };
    const cache = cacheSetting();
    const client = new LanguageClient(
      'faultline',
      'Faultline',
      { module: this.module, transport: TransportKind.ipc, options: { env: cache ? { FAULTLINE_CACHE: cache } : {} } },
      {
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            forget();
            return { action: CloseAction.DoNotRestart, handled: true, message: 'The server stopped.' };
          },
        },
      },
    );
    client.onNotification(methods.event, ({ id, update }: CallEvent) => {
      if (update.type === 'log') this.log.info(printable(update.message));
      else this.listeners.get(id)?.(update);
    });
    client.onRequest(methods.confirm, (detail: string) =>
      confirm('Faultline needs your consent.', 'Continue', printable(detail)),
    );
    const started = client.start().then(() => client);
    started.catch(forget);
    return started;
  }
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Problem('Faultline compiles and runs reproducers, so it runs nothing until you trust this workspace.', {
    'Manage Workspace Trust': command('workbench.trust.manage'),
  });
}
