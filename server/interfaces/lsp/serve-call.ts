// Serves one call inside a worker thread.
import type { MessagePort } from 'node:worker_threads';
import throttle from 'lodash-es/throttle';
import { Cancelled, FaultlineError, messageOf } from '../../base/diagnostics/errors';
import type { Answer, Call, Update } from '../../base/protocol/calls';
import type { Host } from '../../base/protocol/operations';

export type ToWorker =
  { type: 'call'; call: Call } | { type: 'cancel' } | { type: 'confirmed'; question: number; agreed: boolean };

export type FromWorker =
  Update | { type: 'confirm'; question: number; text: string } | { type: 'answer'; answer: Answer };

const updateMilliseconds = 250;

/** The worker's side of `workersOf`: waits for its call, does the work with the port as host, and posts the answer. */
export async function serveCall(port: MessagePort, work: (call: Call, host: Host) => unknown): Promise<void> {
  const send = (message: FromWorker) => port.postMessage(message);
  const cancel = new AbortController();
  const questions: ((agreed: boolean) => void)[] = [];
  const call = await new Promise<Call>((start) =>
    port.on('message', (message: ToWorker) => {
      if (message.type === 'call') return start(message.call);
      if (message.type === 'confirmed') return questions[message.question]?.(message.agreed);
      cancel.abort();
      questions.forEach((reply) => reply(false));
    }),
  );

  const progress = throttle(send, updateMilliseconds);
  const reports = throttle(send, updateMilliseconds);
  const host: Host = {
    signal: cancel.signal,
    progress: (value) => progress({ type: 'progress', progress: value }),
    partialReport: (report) => reports({ type: 'report', report }),
    log: (message) => send({ type: 'log', message }),
    confirm: (text) => new Promise((reply) => send({ type: 'confirm', question: questions.push(reply) - 1, text })),
  };

  let answer: Answer;
  try {
    answer = { status: 'done', value: await work(call, host) };
  } catch (error) {
    // What was found before a stop is still worth showing.
    reports.flush();
    answer = answerFor(error, host);
  }
  progress.cancel();
  reports.cancel();
  send({ type: 'answer', answer });
}

function answerFor(error: unknown, host: Host): Answer {
  if (error instanceof Cancelled) return { status: 'cancelled' };
  if (error instanceof FaultlineError) return { status: 'failed', diagnostic: error.diagnostic, remedy: error.remedy };
  if (error instanceof Error && error.stack) host.log(error.stack);
  return { status: 'crashed', message: messageOf(error) };
}
