// Starts, cancels and listens to the worker thread of each call.
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/diagnostics/errors';
import type { Answer, Call, Update } from '../../base/protocol/calls';
import type { FromWorker, ToWorker } from './serve-call';

export interface Caller {
  signal: AbortSignal;
  update(update: Update): void;
  confirm(question: string): Promise<boolean>;
}

const cleanUpMilliseconds = 3000;

/**
 * Gives each call a thread of its own, so that it can be cancelled in the middle of any computation, and so that its
 * memory and its failures end with it. The next call's thread loads its code ahead of time. A call never rejects.
 */
export function workersOf(script: string): (call: Call, caller: Caller) => Promise<Answer> {
  let waiting = startWorker(script);
  return async (call, caller) => {
    if (caller.signal.aborted) return { status: 'cancelled' };
    const answer = runInWorker(waiting, call, caller);
    waiting = startWorker(script);
    return answer;
  };
}

type Started = ReturnType<typeof startWorker>;

/** `ended` gives the error that ended it, if any. */
function startWorker(script: string) {
  // Node would close a descriptor again that a socket has closed, when it may be another thread's.
  const worker = new Worker(script, { trackUnmanagedFds: false });
  worker.unref();
  let failure: Error | undefined;
  worker.on('error', (error: Error) => (failure ??= error));
  return { worker, ended: new Promise<Error | undefined>((resolve) => worker.once('exit', () => resolve(failure))) };
}

async function runInWorker({ worker, ended }: Started, call: Call, caller: Caller): Promise<Answer> {
  const send = (message: ToWorker) => worker.postMessage(message);
  let answer: Answer | undefined;
  let deadline: NodeJS.Timeout | undefined;

  const cancel = () => {
    send({ type: 'cancel' });
    deadline = setTimeout(() => void worker.terminate(), cleanUpMilliseconds);
  };
  caller.signal.addEventListener('abort', cancel, { once: true });

  worker.on('message', async (message: FromWorker) => {
    if (message.type === 'answer') {
      answer = message.answer;
      void worker.terminate();
    } else if (message.type === 'confirm') {
      const agreed = await caller.confirm(message.text).catch(() => false);
      send({ type: 'confirmed', question: message.question, agreed });
    } else {
      caller.update(message);
    }
  });
  worker.ref();
  send({ type: 'call', call });

  const error = await ended;
  clearTimeout(deadline);
  caller.signal.removeEventListener('abort', cancel);
  if (error) caller.update({ type: 'log', message: error.stack ?? messageOf(error) });
  if (caller.signal.aborted && answer?.status !== 'done') return { status: 'cancelled' };
  return answer ?? { status: 'crashed', message: error ? messageOf(error) : 'The analysis ended without an answer.' };
}
