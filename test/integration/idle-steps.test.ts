import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { llvmCompiler } from '../../server/components/llvm/open';
import { withSession } from '../../server/operations/session';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { isolateReport } from '../support/cli';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const loop = `
define void @fill(ptr %out, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = load i32, ptr %slot
  %square = mul i32 %value, %value
  store volatile i32 %square, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %x
  br i1 %more, label %loop, label %done
done:
  ret void
}
`;

const oldest = existsSync('/usr/lib/llvm-16/bin/opt') ? '16' : '17';

test.each([oldest, '19', '22'])('LLVM %s tells which instances of a pass change the IR', async (version) => {
  const idle = 'dce,'.repeat(12);
  const args = [`-passes=globaldce,cgscc(function(${idle}mem2reg,mem2reg,loop-mssa(licm,licm))),globaldce`];
  const active = await withSession({}, host, async (session) => {
    const toolchain = await resolveToolchain({ id: `stock-llvm-${version}`, family: 'llvm' }, host);
    const reproducer = { compiler: 'opt', language: 'll', name: 'loop.ll', content: Buffer.from(loop) };
    const { first: stage } = await llvmCompiler.open(reproducer, args, toolchain, session);
    const idleIds = await stage.idleSteps((traced) => traced.compile({}));
    return stage.steps.filter(({ id }) => !idleIds.includes(id)).map(({ id, name }) => `${id} ${name}`);
  });
  // The last step counts, in case it is the one that crashes.
  expect(active).toEqual(['13 mem2reg', '15 licm', '17 globaldce']);
});

test("the default search finds the same steps as the paper's", async () => {
  const roles = async (ranker) => {
    const { steps } = await isolateReport(['examples/crash.c', '--budget', '0', '--ranker', ranker]);
    return steps.map(({ role }) => role);
  };
  expect(await roles('default')).toEqual(await roles('compscan'));
});
