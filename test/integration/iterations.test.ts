import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findIterations } from '../../server/analysis/hangs/iterations';
import { openChain } from '../../server/analysis/stages/open';
import { readCase } from '../../server/operations/case';
import { withSession } from '../../server/operations/session';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { buried } from '../support/buried';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const hang = readFileSync('test/fixtures/hang.ll', 'utf8');

/** The iterations that the compile shows when it is ended after so many blocks, or else near its end. */
function iterationsIn(text, passes, blockLimit = undefined) {
  return withSession({}, host, async (session) => {
    const args = [`-passes=${passes}`];
    const { candidates } = await readCase({ source: { name: 'input.ll', text }, args }, host);
    const { first } = await openChain(candidates[0], args, await resolveToolchain({ family: 'llvm' }, host), session);
    // The count depends on which libraries are instrumented.
    blockLimit ??= 0.8 * (await first.compile({ probe: { coverage: true } })).coverage.timing.end;
    const long = await first.compile({ probe: { coverage: true, blockLimit } });
    expect(long.process.stopped).toBe('time');
    return findIterations(first, long);
  });
}

test('a cycle is found behind other work, and its iterations are counted', async () => {
  const [shorter, longer] = await Promise.all(
    [10e6, 20e6].map((blocks) => iterationsIn(buried(hang, 4), 'early-cse,instcombine', blocks)),
  );
  expect(shorter.isCycle).toBe(true);
  expect(shorter.rewrites).toHaveLength(3);
  expect(longer.count / shorter.count).toBeCloseTo(2, 0);
});

test('the same fold again and again is no cycle while it gets somewhere', async () => {
  const sums = Array.from({ length: 400 }, (_, at) => `  %v${at + 1} = add i32 %v${at}, 1`);
  const text = `define i32 @f(i32 %v0) {\n${sums.join('\n')}\n  ret i32 %v400\n}\n`;
  expect(await iterationsIn(text, 'instcombine')).toMatchObject({ isCycle: false });
});
