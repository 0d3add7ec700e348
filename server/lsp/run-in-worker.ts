import { Worker } from 'node:worker_threads';
import { messageOf } from '../protocol/errors';
import type { Answer, Call, Update } from '../protocol/requests';
import type { FromWorker, ToWorker } from './worker-messages';

export interface Caller {
  signal: AbortSignal;
  update(update: Update): void;
  confirm(question: string): Promise<boolean>;
}

const cleanUpMilliseconds = 3000;

/**
 * Gives one call a thread of its own, so that it can be cancelled in the middle of any computation, and so that its
 * memory and its failures end with it. Never rejects.
 */
export function runInWorker(script: string, call: Call, caller: Caller): Promise<Answer> {
  if (caller.signal.aborted) return Promise.resolve({ status: 'cancelled' });
  // Node would close a descriptor again that a socket has closed, when it may be another thread's.
  const worker = new Worker(script, { workerData: call, trackUnmanagedFds: false });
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
  worker.on('error', (error: Error) => {
    caller.update({ type: 'log', message: error.stack ?? messageOf(error) });
    answer ??= { status: 'failed', message: messageOf(error) };
  });

  return new Promise((resolve) => {
    worker.once('exit', () => {
      clearTimeout(deadline);
      caller.signal.removeEventListener('abort', cancel);
      if (caller.signal.aborted && answer?.status !== 'done') resolve({ status: 'cancelled' });
      else resolve(answer ?? { status: 'failed', message: 'The analysis ended without an answer.' });
    });
  });
}
