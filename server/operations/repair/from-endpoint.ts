// Runs a whole repair against a model's endpoint, from the reproducer to the certificate.
import { perform, type Ask } from '..';
import { errorOf } from '../../base/diagnostics/errors';
import type { Host, IsolateRequest, ReproducerSource } from '../../base/protocol/operations';
import { counted } from '../../base/text/phrases';
import { decodeText, readInputFile } from '../../input/decode';
import { Repair } from '.';
import { certificateOf, entryIn, testsOf, type Entry } from './certificate';
import { chatWith, type Endpoint } from './endpoint';

export interface RepairSettings extends Endpoint {
  attempts: number;
  minutes: number;
  knowledgeCutoff?: string;
  onAttempt(attempt: number, summary: string): void;
}

/** Isolates a bug and repairs it. Once the loop has begun there is a certificate, even where `error` ended it. */
export async function repairWithEndpoint(
  request: IsolateRequest & { source: ReproducerSource },
  settings: RepairSettings,
  host: Host,
) {
  const { attempts, minutes, knowledgeCutoff, model, onAttempt } = settings;
  const started = performance.now();
  const entry = await entryOf(request.source);
  if (Date.parse(knowledgeCutoff ?? '') > Date.parse(entry?.knowledge_cutoff ?? '')) {
    throw errorOf('model-too-recent', { cutoff: entry!.knowledge_cutoff! });
  }
  const late = AbortSignal.timeout(Math.ceil(minutes * 60_000));
  const signal = AbortSignal.any([host.signal, late]);
  const outOfTime = errorOf('repair-out-of-time', { minutes });
  const ask: Ask = (name, asked) => perform(name, asked, { ...host, signal });
  const report = await ask('isolate', request).catch((error: unknown) => {
    throw late.aborted ? outOfTime : error;
  });

  const tests = entry ? testsOf(entry) : [];
  const others = tests.length > 1 ? tests.map((source) => ({ ...request, source })) : [];
  const talk = chatWith(settings, signal);
  const chat: typeof talk = (messages) => {
    host.progress({ stage: `Waiting for ${model}` });
    return talk(messages);
  };
  const repair = new Repair(
    { report, request: { ...request, source: { report, own: true }, otherSources: undefined }, others, attempts },
    { ask, askAsModel: (name, asked) => perform(name, asked, { ...host, signal }, 'model'), onAttempt, chat },
  );
  let ending: string;
  let error: unknown;
  try {
    const isFixed = await repair.run();
    ending = isFixed
      ? 'A patch passed the full check.'
      : `No patch passed the full check in ${counted(attempts, 'attempt')}.`;
  } catch (thrown) {
    if (!late.aborted) error = thrown;
    ending = late.aborted ? outOfTime.message : thrown instanceof Error ? thrown.message : 'It failed.';
  }
  const seconds = (performance.now() - started) / 1000;
  const toolchain = { id: report.toolchain.id, commit: report.toolchain.commit };
  const certificate = certificateOf(repair, { model, knowledgeCutoff, entry, seconds, ending, toolchain });
  return { certificate, result: repair.best?.result, ending, error };
}

async function entryOf(source: ReproducerSource): Promise<Entry | undefined> {
  if ('text' in source) return entryIn(source.text);
  return /\.json$/i.test(source.path) ? entryIn(decodeText(await readInputFile(source.path), source.path)) : undefined;
}
