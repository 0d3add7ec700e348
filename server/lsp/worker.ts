import { parentPort } from 'node:worker_threads';
import { perform, type OperationName, type RequestOf } from '../api';
import type { Bounds } from '../protocol/operations';
import { serveCall } from './serve-call';

if (parentPort) {
  void serveCall(parentPort, ({ name, params, bounds }, host) =>
    perform(name as OperationName, params as RequestOf<OperationName>, { ...host, bounds }, bounds ? 'model' : 'user'),
  );
} else {
  // The editor's MCP server is this bundle run as a program, so that the package holds the engine only once.
  const stop = new AbortController();
  process.once('SIGTERM', () => stop.abort());
  const bounds = JSON.parse(process.argv[2]!) as Bounds;
  void import('../mcp/serve').then(({ serve }) => serve(bounds, { signal: stop.signal, log: () => undefined }));
}
