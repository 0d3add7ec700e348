import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withHangsAssumed } from '../../server/operations/isolate/assumed-hang';

/** The work assumes a hang where it may, and publishes one report. `settle` ends the wait for the time limit. */
function start({ jobs = 2, failsMeanwhile = false } = {}) {
  const [shown, stages] = [[], []];
  const cancel = new AbortController();
  const host = {
    signal: cancel.signal,
    log() {},
    progress: ({ stage }) => stages.push(stage),
    partialReport: (report) => shown.push(report),
  };
  let settle, hasStarted;
  const holds = new Promise((resolve) => (settle = resolve));
  const started = new Promise((resolve) => (hasStarted = resolve)).then(() => setImmediate());
  const result = withHangsAssumed({ jobs }, host, async (session, confirmed) => {
    const name = session.assumeHang ? 'assumed' : 'waited for';
    session.assumeHang?.('combine of InstCombinePass', holds);
    session.host.partialReport(name);
    hasStarted();
    if (failsMeanwhile && session.assumeHang) throw new Error('no trial hangs');
    await confirmed();
    return name;
  });
  return { result, shown, stages, settle, started, cancel };
}

test('the loop is named at once, and the report waits for the time limit', async () => {
  const { result, shown, stages, settle, started } = start();
  await started;
  expect(stages).toEqual(['The compiler is still in combine of InstCombinePass. It has 10 s to finish']);
  expect(shown).toEqual([]);
  settle(true);
  expect(await result).toBe('assumed');
  expect(shown).toEqual(['assumed']);
});

test.each([false, true])(
  'a compile that ends is never shown as a hang (error meanwhile: %s)',
  async (failsMeanwhile) => {
    const { result, shown, settle, started } = start({ failsMeanwhile });
    await started;
    settle(false);
    expect(await result).toBe('waited for');
    expect(shown).toEqual(['waited for']);
  },
);

test('an error stands once the hang is confirmed', async () => {
  const { result, settle } = start({ failsMeanwhile: true });
  settle(true);
  await expect(result).rejects.toThrow('no trial hangs');
});

test('cancelled work is not started again', async () => {
  const { result, shown, settle, started, cancel } = start();
  await started;
  cancel.abort();
  settle(false);
  await expect(result).rejects.toMatchObject({ name: 'Cancelled' });
  expect(shown).toEqual([]);
});

test('with one job nothing runs beside the wait', async () => {
  expect(await start({ jobs: 1 }).result).toBe('waited for');
});
