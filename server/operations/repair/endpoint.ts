import type { Chat } from '.';
import { Cancelled, FaultlineError, messageOf } from '../../base/diagnostics/errors';
import { APIConnectionError, APIConnectionTimeoutError, APIError, OpenAI } from './openai-sdk';

export interface Endpoint {
  model: string;
  baseUrl: string;
  /** A local server needs none. */
  key: string | undefined;
  replySeconds: number;
}

const retries = 2;

/** Talks to a server with OpenAI's chat completions. No text that comes from it holds the key. */
export function chatWith({ model, baseUrl, key, replySeconds }: Endpoint, signal: AbortSignal): Chat {
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: key ?? 'none',
    defaultHeaders: key ? undefined : { Authorization: null },
    maxRetries: retries,
    timeout: Math.ceil(replySeconds * 1000),
    logLevel: 'off',
    // The user has named one address.
    fetchOptions: { redirect: 'error' },
  });
  // A short one is a stand-in for a local server, and could be any word of a patch.
  const withoutKey = (text: string) => (key && key.length >= 12 ? text.replaceAll(key, '[key]') : text);
  const failure = (what: string) => new FaultlineError('setup', withoutKey(`${new URL(baseUrl).host} ${what}`));
  const tooSlow = () => failure(`gave no reply in ${replySeconds} s. Check the server, or raise --reply-timeout.`);

  function explained(error: unknown): FaultlineError {
    if (error instanceof APIConnectionTimeoutError) return tooSlow();
    if (error instanceof APIConnectionError) return failure('cannot be reached. Check --base-url, and the server.');
    const said = withoutKey(messageOf(error)).slice(0, 300);
    if (!(error instanceof APIError)) return failure(`gave a reply that is broken or cut off (${said}). Try again.`);
    if (error.status === 429) return failure(`limits the rate of requests (${said}). Try again later.`);
    const isDenied = error.status === 401 || error.status === 403;
    return failure(`refused the request (${said}). Check ${isDenied ? 'OPENAI_API_KEY' : '--model and --base-url'}.`);
  }

  return async (messages) => {
    // The client's own limit ends with the headers, and starts again with each retry.
    const late = AbortSignal.timeout(Math.ceil(replySeconds * 1000));
    const stop = AbortSignal.any([signal, late]);
    const completion = await client.chat.completions
      .create({ model, messages: [...messages] }, { signal: stop })
      .catch((error: unknown) => {
        if (signal.aborted) throw new Cancelled();
        throw late.aborted ? tooSlow() : explained(error);
      });
    const { message, finish_reason: ending } = completion?.choices?.[0] ?? {};
    if (!message) throw failure('did not reply with a chat completion. --base-url usually ends in /v1.');
    if (message.refusal || ending === 'content_filter') {
      throw failure(`says that ${model} refused (${message.refusal?.slice(0, 300) ?? ending}). Try another model.`);
    }
    return { text: withoutKey(String(message.content ?? '')), isCutOff: ending === 'length' };
  };
}
