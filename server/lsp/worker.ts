import { parentPort } from 'node:worker_threads';
import { perform } from '../api';
import { serveCall } from './serve-call';

void serveCall(parentPort!, perform);
