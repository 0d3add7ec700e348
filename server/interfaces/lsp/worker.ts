// The entry point of a worker thread, and of the editor's MCP server.
import { parentPort } from 'node:worker_threads';
import type { Bounds } from '../../base/protocol/operations';
import { perform, type OperationName, type RequestOf } from '../../operations';
import { serveCall } from './serve-call';

if (parentPort) {
  void serveCall(parentPort, ({ name, params, bounds, sandbox }, host) =>
    perform(
      name as OperationName,
      params as RequestOf<OperationName>,
      { ...host, ...sandbox, bounds },
      bounds ? 'model' : 'user',
    ),
  );
} else {
  // The editor's MCP server is this bundle run as a program, so that the package holds the engine only once.
  const stop = new AbortController();
  process.once('SIGTERM', () => stop.abort());
  const bounds = JSON.parse(process.argv[2]!) as Bounds;
  const host = { signal: stop.signal, log: () => undefined, noSandbox: process.argv[3] === '--no-sandbox' };
  void import('../mcp/serve').then(({ serve }) => serve(bounds, host));
}
