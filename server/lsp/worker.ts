import { parentPort } from 'node:worker_threads';
import { perform } from './operations';
import { serveCall } from './serve-call';

void serveCall(parentPort!, perform);
