import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

type Step = (response: ServerResponse) => void;

export const status =
  (code: number, body: unknown): Step =>
  (response) =>
    response.writeHead(code, { 'content-type': 'application/json', 'retry-after-ms': '1' }).end(JSON.stringify(body));

export const says = (content: string | null, finish_reason = 'stop', more = {}) =>
  status(200, { choices: [{ finish_reason, message: { role: 'assistant', content, ...more } }] });

export const patchOf = (path: string, old: string, replacement: string) =>
  `FILE ${path}\n<<<<<<< OLD\n${old}\n=======\n${replacement}\n>>>>>>> NEW\n`;

/** A chat server on loopback, for the current test, that takes these steps in turn and then repeats the last. */
export async function scriptedModel(...steps: Step[]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ authorization: request.headers.authorization, ...(await json(request)) });
    (steps[requests.length - 1] ?? steps.at(-1))(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
