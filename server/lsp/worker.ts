import { parentPort } from 'node:worker_threads';
import { perform, type OperationName, type RequestOf } from '../api';
import { serveCall } from './serve-call';

void serveCall(parentPort!, ({ name, params, bounds }, host) =>
  perform(name as OperationName, params as RequestOf<OperationName>, { ...host, bounds }, bounds ? 'model' : 'user'),
);
