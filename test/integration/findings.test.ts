import { expect, test } from 'vitest';
import { faultline, isolateReport } from '../support/cli';

// LLVM 19 forgets that a phi's own flags can make it poison, and so drops the freeze.
const frozenPhi = `; RUN: opt -passes=instcombine -S %s
define double @pick(i1 noundef %which, double noundef %left, double noundef %right) {
start:
  br i1 %which, label %other, label %join
other:
  br label %join
join:
  %picked = phi nnan double [ %left, %start ], [ %right, %other ]
  %safe = freeze double %picked
  ret double %safe
}
`;

test('a false answer of an analysis is named, with the line that asked for it', async () => {
  const { stdout } = await faultline(['isolate', '-', '--budget', '0'], { input: frozenPhi });
  expect(stdout).toMatch(
    /isGuaranteedNotToBeUndefOrPoison said that %picked is never poison, but it is\.\n +asked by InstCombinerImpl::visitFreeze +\S+\.cpp:\d+/,
  );
});

test('where the fold itself is wrong, no analysis is blamed, and the kinds that were checked are named', async () => {
  const { explanation } = await isolateReport(['test/fixtures/ranks/zero-count.ll', '--', '-passes=instcombine']);
  expect(explanation.findings).toMatchObject([
    { kind: 'true-answers', text: expect.stringContaining('substitutions') },
  ]);
  expect(explanation.branches.some(({ tests }) => tests?.tried > 0)).toBe(true);
});
