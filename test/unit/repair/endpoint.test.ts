import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import { Cancelled } from '../../../server/base/diagnostics/errors';
import { chatWith } from '../../../server/operations/repair/endpoint';
import { says, scriptedModel, status } from '../../support/scripted-model';

const key = 'a-key-for-this-test-only';
const ask = ({ baseUrl }, more = {}, signal = new AbortController().signal) =>
  chatWith({ model: 'scripted', baseUrl, key, replySeconds: 50, ...more }, signal)([{ role: 'user', content: 'Hi' }]);
const startsBody = (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{"choi');

it.each([
  ['a wrong key', status(401, { error: { message: `Bad key ${key}` } }), /Bad key \[key\].*OPENAI_API_KEY/],
  ['a rate limit that lasts', status(429, {}), /limits the rate/],
  ['a refusal', says(null, 'stop', { refusal: 'No.' }), /scripted refused \(No\.\)/],
  ['a filter', says('', 'content_filter'), /refused \(content_filter\)/],
  ['another kind of server', status(200, { hello: 1 }), /did not reply with a chat completion/],
  ['half a body', (response) => (startsBody(response), response.end()), /broken or cut off/],
  ['a closed connection', (response) => response.destroy(), /cannot be reached/],
])('ends clearly on %s', async (_, step, message) => {
  await expect(ask(await scriptedModel(step))).rejects.toThrow(message);
});

it.each([() => undefined, startsBody])('gives up on a server that hangs', async (step) => {
  await expect(ask(await scriptedModel(step), { replySeconds: 0.3 })).rejects.toThrow('no reply in 0.3 s');
});

it('waits out a short rate limit, tells a reply that was cut off, and sends no key where there is none', async () => {
  const model = await scriptedModel(status(429, {}), says('Half', 'length'));
  expect(await ask(model, { key: undefined })).toEqual({ text: 'Half', isCutOff: true });
  expect(model.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
});

it('can be cancelled while it waits', async () => {
  const cancel = new AbortController();
  await expect(ask(await scriptedModel(() => cancel.abort()), {}, cancel.signal)).rejects.toThrow(Cancelled);
});

it('reads content that comes in parts, without the reasoning', async () => {
  const parts = [
    { type: 'reasoning', text: 'Hmm.' },
    { type: 'text', text: 'One, ' },
    { type: 'text', text: 'two.' },
  ];
  expect((await ask(await scriptedModel(says(parts)))).text).toBe('One, two.');
});

it("is not bound by the limits of Node's shared client", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  // That client's timers tick twice a second.
  const model = await scriptedModel((response) => void setTimeout(says('Late'), 1600, response));
  expect((await ask(model)).text).toBe('Late');
  expect(model.requests).toHaveLength(1);
});
