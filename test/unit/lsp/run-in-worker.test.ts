import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { diagnostic } from '../../../server/base/diagnostics';
import type { Update } from '../../../server/base/protocol/calls';
import { workersOf } from '../../../server/interfaces/lsp/run-in-worker';

const directory = mkdtempSync(join(tmpdir(), 'worker-'));
const outfile = join(directory, 'worker.js');
beforeAll(() => build({ entryPoints: [join(__dirname, 'sample-worker.ts')], outfile, bundle: true, platform: 'node' }));
afterAll(() => rmSync(directory, { recursive: true }));

/** Runs one behaviour of the sample worker. It is cancelled as soon as it logs "busy". */
async function run(behaviour: string, script = outfile) {
  const cancel = new AbortController();
  const updates: Update[] = [];
  const answer = await workersOf(script)(
    { id: 1, name: 'chooseToolchain', params: behaviour },
    {
      signal: cancel.signal,
      confirm: async (question) => question === 'Install?',
      update(update) {
        updates.push(update);
        if (update.type === 'log' && update.message === 'busy') cancel.abort();
      },
    },
  );
  return { answer, updates };
}

it.each([
  ['asks', { status: 'done', value: [true, false] }],
  ['refuses', { status: 'failed', diagnostic: diagnostic('langref-missing', { id: 'a' }), remedy: 'prepare' }],
  ['throws', { status: 'crashed', message: 'A bug.' }],
  ['throwsLater', { status: 'crashed', message: 'A stray bug.' }],
  ['exits', { status: 'crashed', message: 'The analysis ended without an answer.' }],
  ['waits', { status: 'cancelled' }],
  ['spins', { status: 'cancelled' }],
])('answers for work that %s', async (behaviour, expected) => {
  expect((await run(behaviour)).answer).toEqual(expected);
});

it('answers when the worker could not load', async () => {
  const { answer } = await run('asks', join(directory, 'missing.js'));
  expect(answer).toEqual({ status: 'crashed', message: expect.stringContaining('missing.js') });
});

it('thins out a flood of progress', async () => {
  expect((await run('floods')).updates).toEqual([{ type: 'progress', progress: { stage: '0' } }]);
});
