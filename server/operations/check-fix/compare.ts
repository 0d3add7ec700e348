// Compares the output before and after an edit, on inputs that were right.
import { createTwoFilesPatch } from 'diff';
import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { excerpt } from '../../analysis/judges/judge';
import type { Session } from '../../analysis/session';
import type { Compiled, RegressionTests, Variant } from '../../analysis/stages/types';
import type { ChangedInput, Comparison } from '../../base/protocol/operations';
import { isBad, type Assessor } from './assessor';

/** Something that compiled before the edit. */
export interface Input {
  name: string;
  variant: Variant;
  /** Unlike the witnesses, a test does not resemble the reproducer, so it shows what the pass does at large. */
  isTest?: boolean;
}

const largestTestBytes = 12_000;
const mostJudged = 12;
const secondsToJudge = 3;
export const notJudged = { status: 'unjudged', summary: 'It compiles, and was not judged.' } as const;

/** Only the inputs are used. Whether a test passes is for lit to say. */
export async function testInputs(tests: RegressionTests | undefined, count: number, sourceRoot: string) {
  const isSource = (arg: string) => arg.startsWith(sourceRoot) && /\.(ll|c|cpp)$/.test(arg);
  return ((await tests?.commands()) ?? [])
    .flatMap(({ args }) => args.find(isSource) ?? [])
    .filter((path) => statSync(path).size <= largestTestBytes)
    .slice(0, count)
    .map((path): Input => ({
      name: relative(sourceRoot, path),
      variant: { input: readFileSync(path, 'utf8') },
      isTest: true,
    }));
}

export function diffOf(before: string, after: string): string {
  const patch = createTwoFilesPatch('before', 'after', before, after, undefined, undefined, { timeout: 2000 });
  return excerpt(patch?.slice(patch.indexOf('--- before')) ?? 'The outputs differ throughout.');
}

/** Wrong code is laid to the edit only where the code from before it is known to be right. */
export async function changeOf(name: string, old: string, compiled: Compiled, assessor: Assessor, seconds: number) {
  const diff = compiled.output === undefined ? undefined : diffOf(old, compiled.output);
  const then = await assessor.refinement(compiled.variant.input ?? assessor.before.input, old, seconds);
  const now = await assessor.assess(compiled, seconds);
  const change: ChangedInput = { name, ...(now.status === 'wrong' && then.status !== 'right' ? notJudged : now), diff };
  return { change, wasWrong: then.status === 'wrong' };
}

/** Compiles inputs that were right with both compilers. `suspects` are the steps that may have been switched off. */
export async function compare(inputs: Input[], suspects: number[], assessor: Assessor, session: Session) {
  const { before, after } = assessor;
  const stage = 'Comparing inputs that were right before';
  const runs = await session.runner.map(inputs, async (input, index) => {
    session.host.progress({ stage, fraction: index / inputs.length });
    const old = assessor.hangsOften ? undefined : (await before.compile(input.variant)).output;
    if (old === undefined) return [];
    const compiled = await after.compile(input.variant);
    const failure = compiled.output === undefined ? await assessor.assess(compiled) : undefined;
    // Some passes do not give the same output twice.
    const differs = compiled.output !== old && (await before.compile(input.variant)).output === old;
    return [{ ...input, old, compiled, failure, differs }];
  });
  const compared = runs.flat();
  const differing = compared.filter(({ differs }) => differs);

  const changes = await session.runner.map(differing, async ({ name, old, compiled, failure }, index) => {
    if (failure) return { change: { name, ...failure }, wasWrong: false };
    if (index < mostJudged) return changeOf(name, old, compiled, assessor, secondsToJudge);
    return { change: { name, ...notJudged, diff: diffOf(old, compiled.output!) }, wasWrong: false };
  });
  const wrongBefore = differing.filter((_, index) => changes[index]!.wasWrong);
  const changed = changes.flatMap(({ change, wasWrong }): ChangedInput[] => (wasWrong ? [] : [change]));
  const comparison: Comparison = {
    total: compared.length - wrongBefore.length,
    changed: [...changed.filter(isBad), ...changed.filter((change) => !isBad(change))],
  };

  const tests = compared.filter((run) => run.isTest && !run.failure && !wrongBefore.includes(run));
  if (!tests.some(({ differs }) => differs)) return { comparison };
  for (const suspect of suspects) {
    const steps = before.steps.map(({ id }) => id).filter((id) => id !== suspect);
    const shares = await session.runner.map(tests, async ({ variant, old, compiled }) => {
      const idle = (await before.compile({ ...variant, steps })).output;
      const work = idle === undefined ? 0 : distance(old, idle);
      return work > 0 ? [distance(compiled.output!, idle!) / work] : [];
    });
    // Not none of its work: a loop pass that does nothing still has its loops put into their normal form.
    const [active, lost] = [shares.flat().length, shares.flat().filter((share) => share <= 0.5).length];
    if (lost > active / 2 || (lost >= 5 && lost >= active / 4)) {
      return { comparison, switchedOff: { step: before.steps.find(({ id }) => id === suspect)!.name, active, lost } };
    }
  }
  return { comparison };
}

/** How many pairs of neighbouring lines one text has and the other lacks. Single lines would not show code that moved. */
export function distance(one: string, other: string): number {
  const pairsOf = (text: string) => text.split('\n').map((line, index, lines) => `${line}\n${lines[index + 1]}`);
  const surplus = new Map<string, number>();
  for (const pair of pairsOf(one)) surplus.set(pair, (surplus.get(pair) ?? 0) + 1);
  for (const pair of pairsOf(other)) surplus.set(pair, (surplus.get(pair) ?? 0) - 1);
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}
