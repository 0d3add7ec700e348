// The language server's entry point, which passes each call to a worker thread.
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { createConnection, ProposedFeatures, type CancellationToken } from 'vscode-languageserver/node';
import { methods, type Answer, type Call, type CallEvent } from '../../base/protocol/calls';
import { removeAbandonedScratch } from '../../base/storage/scratch';
import { workersOf } from './run-in-worker';

// Trials leave much garbage, and V8 would let the heap grow to four times what is alive before it collects.
setFlagsFromString('--heap-growing-percent=30');

const connection = createConnection(ProposedFeatures.all);
const runInWorker = workersOf(join(__dirname, 'worker.js'));
const shutdown = new AbortController();
const running = new Set<Promise<Answer>>();

connection.onInitialize(async () => {
  await removeAbandonedScratch();
  return { capabilities: {}, serverInfo: { name: 'Faultline' } };
});

connection.onRequest(methods.run, (call: Call, token: CancellationToken) => {
  const cancel = new AbortController();
  if (token.isCancellationRequested) cancel.abort();
  token.onCancellationRequested(() => cancel.abort());
  const answer = runInWorker(call, {
    signal: AbortSignal.any([cancel.signal, shutdown.signal]),
    update: (update) => {
      const event: CallEvent = { id: call.id, update };
      connection.sendNotification(methods.event, event).catch(() => cancel.abort());
    },
    confirm: (question) => connection.sendRequest<boolean>(methods.confirm, question),
  });
  running.add(answer);
  return answer.finally(() => running.delete(answer));
});

connection.onShutdown(async () => {
  shutdown.abort();
  await Promise.all(running);
});

connection.listen();
connection.console.info(`Server started as process ${process.pid}.`);
