// Explains what llc's guilty step did, by the node or the instruction at fault.
import { explainByDumps } from '../../analysis/explain';
import { storyOf } from '../../analysis/explain/story';
import type { Focus } from '../../analysis/search/focus';
import type { Change, Explanation } from '../../base/protocol/explanation';
import type { StackFrame } from '../../toolchain/coverage/types';
import { originOf } from '../llvm-opt/explain/origin';
import type { Inside } from './isel';
import { patternsFor } from './isel/patterns';
import type { LlcStage } from './stage';

/** These only build, or put in place, what their caller asks for. */
const plumbing =
  /^(SelectionDAG::|Machine(Instr|InstrBuilder|Function|IRBuilder|Operand|BasicBlock)::|CSEMIRBuilder::|BuildMI$|(DAGCombiner|DAGCombinerInfo|\w+::DAGCombinerInfo)::Com(bineTo|mitTargetLoweringOpt)$|(Src|Dst)Op::)/;

/** From the first frame that decided on something. */
export function decidingFrames(frames: readonly StackFrame[]): StackFrame[] {
  const first = frames.findIndex((frame) => !plumbing.test(frame.function) && !frame.path?.endsWith('.h'));
  return first < 0 ? [] : frames.slice(first);
}

export async function explainInside(step: number, focus: Focus, { trace, culprit }: Inside): Promise<Explanation> {
  const at = culprit?.isWrong ? (culprit.made ?? culprit.shownAt) : culprit?.shownAt;
  const dags = culprit?.shownAt && at && trace.around(at);
  const base = dags?.before
    ? {
        step,
        before: dags.before,
        after: dags.after ?? '; The phase did not finish.\n',
        extension: '.txt',
        replay: focus.stage.replay?.(),
      }
    : await explainByDumps(step, focus);
  const story = culprit?.isRejected
    ? `The machine verifier first fails after ${focus.stage.steps.find(({ id }) => id === step)!.name}`
    : storyOf(focus, { function: focus.judge.wrongFunction && `@${focus.judge.wrongFunction}` });
  if (!culprit) return { ...base, story, changes: [] };
  const { text, was, why, made } = culprit;
  // A dump spells out constants, where a single node names them. So a node is found by its own name.
  const lineIn = (dump: string, code = text) =>
    dump
      .split('\n')
      .findIndex((line) => line.trim().startsWith(/^t\d+:/.exec(code)?.[0] ?? '\0') || line.includes(code)) + 1 ||
    undefined;
  const change: Change = {
    kind: was || (made && !trace.isPartOfMaking(made)) ? 'changed' : 'created',
    ...{ text, was, why, wrong: true },
    beforeLine: lineIn(base.before, was),
    afterLine: lineIn(base.after),
    origin: originOf(decidingFrames(made?.frames ?? [])),
  };
  const { target, setup } = focus.stage as LlcStage;
  const { sourceRoot } = setup.toolchain;
  const isSelected = [culprit.shownAt?.phase, made?.phase].some((phase) => phase === 'select' || phase === 'schedule');
  const patterns = isSelected && target && sourceRoot ? patternsFor(text, target, sourceRoot) : undefined;
  return { ...base, story, changes: [change], patterns };
}
