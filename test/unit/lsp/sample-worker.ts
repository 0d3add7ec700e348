import { once } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { Cancelled, errorOf } from '../../../server/base/diagnostics/errors';
import type { Host } from '../../../server/base/protocol/operations';
import { serveCall } from '../../../server/interfaces/lsp/serve-call';

const raise = (error: Error) => {
  throw error;
};

const behaviours: Record<string, (host: Host) => unknown> = {
  asks: (host) => Promise.all([host.confirm!('Install?'), host.confirm!('Remove?')]),
  refuses: () => raise(errorOf('langref-missing', { id: 'a' }).offering('prepare')),
  throws: () => raise(new TypeError('A bug.')),
  throwsLater: () => new Promise(() => setImmediate(() => raise(new Error('A stray bug.')))),
  exits: () => process.exit(1),
  async waits(host) {
    host.log('busy');
    await once(host.signal, 'abort');
    throw new Cancelled();
  },
  spins(host) {
    host.log('busy');
    for (;;);
  },
  floods(host) {
    // However slow the machine, the flood takes no time.
    Date.now = () => 1;
    for (let count = 0; count < 10_000; count++) host.progress({ stage: String(count) });
  },
};

void serveCall(parentPort!, ({ params }, host) => behaviours[params](host));
