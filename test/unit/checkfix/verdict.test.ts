import { expect, test } from 'vitest';
import { fillSiteConfig } from '../../../server/components/llvm/lit/site-config';
import { distance } from '../../../server/operations/check-fix/compare';
import { verdictOf } from '../../../server/operations/check-fix/verdict';

const reproducer = { passes: true, summary: '' };
const lit = { directories: [], total: 9, newFailures: [], failedBefore: ['old.ll'] };
const witnesses = { total: 3, stillFailing: [{ description: '', text: '' }] };
const changing = (change) => ({
  reproducer,
  lit: { ...lit, newFailures: ['new.ll'], changes: [{ name: 'new.ll', status: 'right', ...change }] },
});

test('a test whose new output is right and no worse only needs updating', () => {
  expect(verdictOf(changing({}))).toEqual({
    fixed: false,
    needsTestUpdates: true,
    summary: expect.stringContaining('The fix works, and 1 test needs updating'),
  });
});

test.each([
  [{}, false, 'does not compile'],
  [{ reproducer: { passes: false, summary: '' } }, false, 'still fails'],
  [{ reproducer, witnesses }, false, 'too narrow for 1 of 3 similar inputs'],
  [{ reproducer, lit: { ...lit, newFailures: ['new.ll'] } }, false, 'breaks 1 regression test (new.ll).'],
  [
    { reproducer, variants: { failing: [{ cause: 'same-bug', description: 'lshr becomes shl' }] } },
    false,
    'the bug remains when lshr becomes shl',
  ],
  [changing({ lost: ['@a'] }), false, 'but 1 function in new.ll loses an optimisation'],
  [changing({ lost: ['@a', '@b', '@c'] }), false, 'too broad: 3 functions in new.ll lose'],
  [changing({ status: 'unjudged' }), false, 'breaks 1 regression test'],
  [
    { reproducer, objections: [{ kind: 'assertion', message: 'the edit removes it' }] },
    false,
    'but the edit removes it',
  ],
  [{ reproducer, comparison: { total: 5, changed: [{ status: 'wrong' }] } }, false, 'breaks 1 input'],
  [{ reproducer, comparison: { total: 5, changed: [{ status: 'right' }] } }, true, 'changes 1 of 5 other inputs'],
  [{ reproducer, lit }, true, 'breaks none of 9'],
])('%j is fixed: %s', (findings, fixed, summary) => {
  expect(verdictOf(findings)).toEqual({ fixed, summary: expect.stringContaining(summary) });
});

test('a site configuration is valid Python whatever a path holds', () => {
  const template = "a = path(r\"@DIR@\")\nb = @ON@\nc = @OFF@\nd = '@MAJOR@.@MINOR@'.split(' ')";
  expect(fillSiteConfig(template, { DIR: '/a "b"\\$&@ON@', ON: true, MAJOR: '19' }).split('\n').slice(0, 4)).toEqual([
    String.raw`a = path("/a \"b\"\\$&@ON@")`,
    'b = 1',
    'c = 0',
    'd = "19.".split(\' \')',
  ]);
});

test("moving a line counts as a pass's work", () => {
  expect(distance('store\nbr\nret\n', 'store\nbr\nret\n')).toBe(0);
  expect(distance('store\nbr\nret\n', 'br\nstore\nret\n')).toBeGreaterThan(0);
});
