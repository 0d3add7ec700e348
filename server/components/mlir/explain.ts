// Tells what a step of mlir-opt was doing: the pattern, its operation, and whether the input was valid.
import { takeWhile } from 'lodash-es';
import type { Judge } from '../../analysis/judges/judge';
import type { Explanation } from '../../base/protocol/explanation';
import { attemptsAtFault, findingOf } from './patterns';
import { parseStep, verifyStep } from './pipeline';
import type { MlirStage } from './stage';

export async function explain(stage: MlirStage, step: number, judge: Judge): Promise<Explanation> {
  const diff = await stage.stepDiff(
    step,
    stage.steps.map(({ id }) => id),
  );
  const attempts = step > verifyStep ? await attemptsAtFault(stage, judge) : [];
  const { name } = stage.steps.find(({ id }) => id === step)!;
  const subject = step === parseStep ? 'The parser' : step === verifyStep ? 'The verifier' : name;
  const fails = judge.waitsForLimit
    ? 'does not finish'
    : judge.crash
      ? judge.crash.cause === 'invalid-ir'
        ? 'leaves invalid IR'
        : 'crashes'
      : 'makes the test script fail';
  const operation = attempts[0]?.operation ?? (await operationOnStack(stage));
  const input =
    step > verifyStep
      ? 'The input passes the verifier. If it should not, the fault is a missing check there.'
      : `The input was not ${step === parseStep ? 'verified' : 'accepted by the verifier'}, so the right result may be an error.`;
  return {
    story: `${subject} ${fails}${operation ? ` on ${operation}` : ''}`,
    step,
    before: diff.before,
    after: diff.after,
    extension: diff.extension,
    changes: [],
    findings: [...attempts.map((it) => findingOf(it, stage)), { kind: 'input', text: input, places: [] }],
    replay: stage.replay(),
  };
}

/** A parser, a verifier and a folder are members of their operation's class. */
async function operationOnStack(stage: MlirStage): Promise<string | undefined> {
  const failing = await stage.compile({ timeoutSeconds: 1 });
  const frames = [...failing.finalStack(), ...(failing.crash?.stack ?? [])];
  // Further out lie the operations that only enclose it.
  const inner = takeWhile(frames, (it) => !/parse(FunctionOp|Region|Operation)$|OpBuilder::create/.test(it.function));
  const owner = inner.map((it) => /(\w+Op)::(?:parse|verify\w*|fold)$/.exec(it.function)?.[1]).find(Boolean);
  return owner ? `an operation of class ${owner}` : /'([\w.]+)' op /.exec(failing.crash?.summary ?? '')?.[1];
}
