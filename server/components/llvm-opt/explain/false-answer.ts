// Checks what the analyses told a pass against the counterexample.
import { maxBy } from 'lodash-es';
import { groupBy } from '../../../analysis/ranking/types';
import type { Clues, Stage, Variant } from '../../../analysis/stages/types';
import type { Finding, Origin } from '../../../base/protocol/explanation';
import { counted } from '../../../base/text/phrases';
import type { KnownInput } from '../../../ir/interpreter';
import { checkClaims } from '../../../ir/interpreter/claims';
import type { Rules } from '../../../ir/interpreter/machine/rules';
import type { Answer } from '../../../toolchain/coverage/answer-log';
import { AnswerLog } from '../../../toolchain/coverage/answer-log';
import { originOf } from './origin';

export interface Found {
  finding: Finding;
  clues?: Clues;
}

/** A counterexample may take many steps, and each state of the module runs it once. */
const mostSteps = 3_000_000;

/** With what each answer's claim came to on this input. */
export function checkAnswers({ modules, answers }: AnswerLog, input: KnownInput, rules: Rules | undefined) {
  const outcomes = new Map<Answer, string | true | undefined>();
  const bySnapshot = [...groupBy(answers, ({ snapshot }) => snapshot)];
  for (const [snapshot, own] of bySnapshot.slice(0, Math.max(8, mostSteps / input.steps / 10))) {
    checkClaims(modules[snapshot]!, own, input, rules).forEach((outcome, at) => outcomes.set(own[at]!, outcome));
    if (own.some((answer) => typeof outcomes.get(answer) === 'string')) break;
  }
  return outcomes;
}

/** The innermost answer that is false, or else the kinds that hold. `steps` end with the guilty one. */
export async function falseAnswer(
  stage: Stage,
  steps: readonly number[],
  input: KnownInput,
): Promise<Found | undefined> {
  const variant = { steps, probe: { answers: true } };
  const log = stage.probe && (await stage.compile(variant)).answers;
  if (!log) return undefined;
  const outcomes = checkAnswers(log, input, stage.rules);
  const isFalse = (answer: Answer) => typeof outcomes.get(answer) === 'string';
  const innerOf = ({ inner }: Answer) => inner.map((number) => log.answers[number]!);
  const wrong = log.answers.filter(isFalse);
  const outermost = wrong.find(({ isOutermost }) => isOutermost) ?? wrong.at(-1);
  if (!outermost) {
    const held = log.answers.filter((answer) => outcomes.get(answer) === true);
    const kinds = [...new Set(held.map(({ kind }) => kind))].join(', ');
    const text = `The analyses gave ${counted(held.length, 'answer')} that could be checked on this input (${kinds}), and none is false.`;
    return held.length > 0 ? { finding: { kind: 'true-answers', text, places: [] } } : undefined;
  }
  let answer = outermost;
  while (innerOf(answer).some(isFalse)) answer = innerOf(answer).find(isFalse)!;
  const upToIt = { steps, probe: { ...variant.probe, blockLimit: answer.end } };
  const decided = await lastLineOf(answer, stage, upToIt);
  const places = [
    ...inRole('answered in', decided ? [decided] : []),
    ...inRole('asked by', originOf(outermost.frames)),
  ];
  return {
    finding: { kind: 'false-answer', text: `${answer.asked} said that ${outcomes.get(answer)}.`, places },
    clues: { falseAnswer: { upToIt, since: answer.start, path: decided?.path } },
  };
}

/** The first of a stack, if it has any. */
export const inRole = (role: string, origin: Origin) => origin.slice(0, 1).map((place) => ({ ...place, role }));

/** Where the function that was asked came to its answer. Undefined where it is not instrumented. */
async function lastLineOf(
  { asked, start }: Answer,
  stage: Stage,
  upToIt: Variant,
): Promise<Origin[number] | undefined> {
  const { coverage } = await stage.compile({ ...upToIt, probe: { ...upToIt.probe, coverage: true } });
  const { map } = stage.probe!;
  const ran = Array.from(coverage?.blocks ?? [], (block, at) => ({ block, time: coverage!.timing!.last[at]! }));
  const own = ran.filter(({ block, time }) => time > start && map.locate(block)?.function.name === asked);
  const last =
    maxBy(
      own.filter(({ block }) => map.canFlip(block)),
      'time',
    ) ?? maxBy(own, 'time');
  const location = last && map.locate(last.block);
  return (
    location && { path: location.path, line: location.branchLine ?? location.endLine, function: location.function.name }
  );
}
