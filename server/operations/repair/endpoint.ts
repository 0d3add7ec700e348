// Talks to a language model at an OpenAI-compatible address.
import { Cancelled, errorOf, messageOf } from '../../base/diagnostics/errors';
import type { Chat } from '.';
import { Agent, fetch, APIConnectionError, APIConnectionTimeoutError, APIError, OpenAI } from './openai-sdk';

export interface Endpoint {
  model: string;
  baseUrl: string;
  /** A local server needs none. */
  key: string | undefined;
  replySeconds: number;
}

const retries = 2;

/** Some servers give a list of parts, of which the model's reasoning is one. */
const textOf = (content: string | null | { type?: string; text?: string }[]) =>
  Array.isArray(content)
    ? content.map(({ type = 'text', text = '' }) => (/^(output_)?text$/.test(type) ? text : '')).join('')
    : String(content ?? '');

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
    // Node's own client gives up after 300 s without a byte, whatever limit it is given.
    fetchOptions: { redirect: 'error', dispatcher: new Agent({ headersTimeout: 0, bodyTimeout: 0 }) },
    fetch: fetch as unknown as typeof globalThis.fetch,
  });
  // A short one is a stand-in for a local server, and could be any word of a patch.
  const withoutKey = (text: string) => (key && key.length >= 12 ? text.replaceAll(key, '[key]') : text);
  const host = withoutKey(new URL(baseUrl).host);
  const tooSlow = () => errorOf('endpoint-too-slow', { host, seconds: replySeconds });

  function explained(error: unknown): Error {
    if (error instanceof APIConnectionTimeoutError) return tooSlow();
    if (error instanceof APIConnectionError) return errorOf('endpoint-unreachable', { host });
    const said = withoutKey(messageOf(error)).slice(0, 300);
    if (!(error instanceof APIError)) return errorOf('endpoint-reply-broken', { host, said });
    if (error.status === 429) return errorOf('endpoint-rate-limited', { host, said });
    return errorOf('endpoint-refused', { host, said, isDenied: error.status === 401 || error.status === 403 });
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
    if (!message) throw errorOf('endpoint-not-chat', { host });
    if (message.refusal || ending === 'content_filter') {
      throw errorOf('model-refused', { host, model, said: withoutKey(message.refusal ?? ending!).slice(0, 300) });
    }
    return { text: withoutKey(textOf(message.content)), isCutOff: ending === 'length' };
  };
}
