import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isolateReport, temporaryFolder } from '../support/cli';
import { useOwnToolchain } from '../support/own-toolchain';

const env = useOwnToolchain('vectoriser', 'Vectorize');

/** With a script for which any vector code is wrong. */
async function transformsOf(ir, ...args) {
  const cwd = temporaryFolder({ 'a.ll': ir, 'scalar.sh': `#!/bin/sh\ngrep -q ' x i32>' "$1"\n` });
  chmodSync(join(cwd, 'scalar.sh'), 0o755);
  const options = ['--budget', '0', '--test', 'scalar.sh', '--save', 'step'];
  const { explanation } = await isolateReport(['a.ll', ...options, '--', ...args], { cwd, env });
  return {
    transforms: explanation.transforms,
    saved: (name) => readFileSync(join(cwd, 'step/transforms', name), 'utf8'),
  };
}

test('the transforms that change a VPlan are listed, each with the plan before and after it', async () => {
  const ir = `define void @scale(ptr %row) {
entry:
  br label %loop
loop:
  %at = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %row, i64 %at
  %old = load i32, ptr %cell
  %same = mul i32 %old, 1
  %new = add i32 %same, 7
  store i32 %new, ptr %cell
  %next = add i64 %at, 1
  %done = icmp eq i64 %next, 512
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
`;
  const { transforms, saved } = await transformsOf(ir, '-passes=loop-vectorize', '-force-vector-width=4');
  const simplified = transforms.find((it) => it.function === 'simplifyRecipes');
  expect(simplified.path).toMatch(/VPlanTransforms\.cpp$/);
  expect(simplified.before).toContain('add ir<%same>, ir<7>');
  expect(simplified.after).toContain('add ir<%old>, ir<7>');
  expect(transforms.filter(({ before, after }) => before === after)).toEqual([]);
  expect(saved(`0${transforms.indexOf(simplified) + 1}-simplifyRecipes.after.txt`)).toBe(simplified.after);
});

test('an SLP tree is shown as it was built', async () => {
  const lane = (at) => `  %p${at} = getelementptr i32, ptr %row, i64 ${at}
  %old${at} = load i32, ptr %p${at}
  %new${at} = add i32 %old${at}, 7
  store i32 %new${at}, ptr %p${at}\n`;
  const ir = `define void @bump(ptr %row) {\n${[0, 1, 2, 3].map(lane).join('')}  ret void\n}\n`;
  const { transforms } = await transformsOf(ir, '-passes=slp-vectorizer', '-mtriple=x86_64');
  expect(transforms[0]).toMatchObject({
    function: 'slpvectorizer::BoUpSLP::buildTree',
    after: expect.stringContaining('%new3 = add'),
  });
});
