import { parentPort, workerData } from 'node:worker_threads';
import type { Call } from '../protocol/requests';
import { perform } from './operations';
import { serveCall } from './serve-call';

void serveCall(parentPort!, (host) => perform(workerData as Call, host));
