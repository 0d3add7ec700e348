import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { carriedBaseline, isStale, probeVersion, startWatch } from '../../../server/toolchain/build/freshness';
import { temporaryFolder } from '../../support/cli';

async function builtTools() {
  const folder = temporaryFolder({ 'expr.cc': '', cc1: '', 'cc1.map': '' });
  const watch = startWatch([join(folder, 'expr.cc')], folder);
  await watch.save();
  const instrumentation = { kind: 'blocks', mapFile: join(folder, 'cc1.map') };
  const tools = { cc1: { path: join(folder, 'cc1'), assertions: true, instrumentation } };
  return { folder, tools, baselineTools: tools, details: { stamp: watch.stamp, probeVersion: probeVersion() } };
}

test.each(['expr.cc', 'cc1', 'cc1.map'])('tools are stale once %s is gone', async (name) => {
  const built = await builtTools();
  expect(isStale(built, built.folder)).toBe(false);
  rmSync(join(built.folder, name));
  expect(isStale(built, built.folder)).toBe(true);
});

test('tools with another runtime are stale, and their baseline is no longer measured', async () => {
  const built = await builtTools();
  expect(carriedBaseline(built)).toEqual(built.tools);
  const older = { ...built, details: { ...built.details, probeVersion: 'older' } };
  expect(isStale(older, built.folder)).toBe(true);
  expect(carriedBaseline(older)).toEqual({ cc1: { path: built.tools.cc1.path, assertions: true } });
});
