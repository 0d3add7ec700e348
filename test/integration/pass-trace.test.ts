import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lastFunctionIn, traceFlags } from '../../server/components/llvm/pass-trace';
import { buried } from '../support/buried';
import { isolateReport, temporaryFolder } from '../support/cli';

test.each([
  ['opt-19', '-passes=function(loop-mssa(licm))'],
  ['opt-22', '-passes=function(loop-mssa(licm))'],
  ['llc-19', '-O1'],
  ['llc-22', '-O1'],
])('the trace of %s ends in the last function', (tool, flag) => {
  const input = buried('', 2).replace('harmless1', 'last.one');
  const args = [flag, traceFlags[tool.slice(0, 3)], '-o', '/dev/null'];
  expect(lastFunctionIn(spawnSync(tool, args, { input, encoding: 'utf8' }).stderr)).toBe('last.one');
});

test('a hang among many functions takes hardly more runs than one alone', async () => {
  const hang = readFileSync('test/fixtures/hang.ll', 'utf8');
  const cwd = temporaryFolder({ 'alone.ll': hang, 'buried.ll': buried(hang, 64) });
  const isolated = (file) => isolateReport([file, '--timeout', '1', '--budget', '0', '--jobs', '1'], { cwd });
  const [alone, among] = await Promise.all([isolated('alone.ll'), isolated('buried.ll')]);
  expect(among.functions[0].name).toBe(alone.functions[0].name);
  // Halving would take more than six.
  expect(among.stats.compilerRuns).toBeLessThanOrEqual(alone.stats.compilerRuns + 3);
});
