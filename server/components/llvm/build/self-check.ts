// Checks that a relinked tool behaves as the existing one does.
import { errorOf } from '../../../base/diagnostics/errors';
import { describeEnd, succeeded } from '../../../base/process/runner';
import type { ComponentSource } from '../../../toolchain/builder';
import type { RecipeContext } from './recipe';

/** Gives the inliner, the loop passes, the vectorisers and the code generator something to do. */
export const sampleIr = `
define internal i32 @clamp(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %zero, label %done
zero:
  store i32 0, ptr %slot
  br label %done
done:
  %result = load i32, ptr %slot
  ret i32 %result
}

define i32 @sum(ptr %values, i64 %count, i32 %scale) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %added, %body ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %body, label %exit
body:
  %address = getelementptr i32, ptr %values, i64 %i
  %value = load i32, ptr %address
  %clamped = call i32 @clamp(i32 %value)
  %factor = mul i32 %scale, 8
  %scaled = mul i32 %clamped, %factor
  %added = add i32 %total, %scaled
  %next = add nuw i64 %i, 1
  br label %head
exit:
  ret i32 %total
}
`;

export const sampleTriples = ['x86_64', 'aarch64', 'riscv64'].map(
  (architecture) => `-mtriple=${architecture}-linux-gnu`,
);

/** Mixing our objects with the existing libraries must not change what the compiler does. */
export async function checkAgainstExisting(
  { tool, selfCheck }: ComponentSource,
  executable: string,
  { recipe, runner, host }: RecipeContext,
) {
  const existing = recipe.existingTools[tool]?.path;
  if (!existing || !selfCheck) return;
  host.progress({ stage: `Checking ${tool} against ${existing}` });
  await runner.map(selfCheck.runs, async (args) => {
    const run = (file: string) =>
      runner.run({ file, args, input: selfCheck.input ?? sampleIr, limits: { seconds: 60 } });
    const expected = await run(existing);
    // The build may lack this target.
    if (!succeeded(expected)) return;
    const actual = await run(executable);
    if (succeeded(actual) && actual.stdout.equals(expected.stdout)) return;
    host.log(actual.stderr);
    const end = succeeded(actual) ? undefined : describeEnd(actual);
    throw errorOf('rebuilt-tool-differs', { tool, end, existing, args: args.join(' ') }).offering('show-log');
  });
}
