import { LlcStage } from '../../components/llvm-codegen/stage';
import { OptStage } from '../../components/llvm-opt/stage';
import type { Part } from '../stages/types';
import { detectWrongCode } from '../judges';
import type { Judge } from '../judges/judge';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Session } from '../session';
import type { StepFinding } from './focus';
import type { Reproduction } from '../reproduce/attempt';
import { passesUntransformed } from './stage-at-fault';

interface PartAtFault extends Reproduction {
  /** The steps of the files that the failure does not need. */
  apart?: StepFinding & { steps: number[] };
}

/** Of a program's several files, the first whose own compile has the failure. Any other reproduction is its own part. */
export async function partAtFault(reproduction: Reproduction, session: Session): Promise<PartAtFault> {
  const { judge } = reproduction;
  const { parts } = reproduction.chain;
  if (!parts) return reproduction;
  const isWrongCode = judge.failure.kind === 'miscompilation';
  const allBut = (needed: readonly Part[]): PartAtFault['apart'] => ({
    steps: parts.flatMap((part) => (needed.includes(part) ? [] : part.chain.whole.steps.map(({ id }) => id))),
    outcome: 'fail',
    summary: 'The failure is there without the steps of this file.',
  });

  for (const part of parts) {
    const { outcome, compiled } = await judge.trial(part.chain.whole, {});
    if (outcome !== 'fail' || (await onlyExposes(part, compiled.output, parts.at(-1)!, judge))) continue;
    const proof = isWrongCode && part.siblings.length > 1 ? ': the program goes wrong with the others unoptimised' : '';
    session.notes.add(`The fault lies in the compile of ${part.name}${proof}.`);
    return { ...reproduction, chain: part.chain, compiled, apart: allBut([...part.startsFrom, part]) };
  }

  for (const part of isWrongCode ? parts.at(-1)!.siblings.slice(1) : []) {
    const chain = await part.besideOptimised();
    const compiled = await chain.whole.compile({});
    // The first judge remembers this very output as correct, so another is needed.
    const diagnosis = await detectWrongCode(chain.whole, compiled, session);
    if (!('judge' in diagnosis)) continue;
    const before = part.siblings.slice(0, part.siblings.indexOf(part));
    session.notes.add(
      `No file makes the program go wrong when it alone is optimised. These are the steps that ${part.name} needs beside an optimised ${before.map(({ name }) => name).join(' and ')}, and the fault may lie on either side. Check that the files agree on their declarations.`,
    );
    const apart = allBut([...part.startsFrom, ...before, part]);
    return { ...reproduction, chain, compiled, judge: diagnosis.judge, apart };
  }
  const cause = `The failure (${judge.failure.summary}) does not come again when the files are compiled one by one`;
  throw new FaultlineError('cannot-judge', `${cause}, so trials would prove nothing. Make it stable.`);
}

/** Pre-link passes have no code generator of their own, so their IR is put to that of the link. */
async function onlyExposes({ chain }: Part, ir: string | undefined, last: Part, judge: Judge): Promise<boolean> {
  const { first, later } = chain;
  if (judge.kind !== 'program' || ir === undefined || later.length > 0 || !(first instanceof OptStage)) return false;
  const codegen = last.chain.later.at(-1)?.on(ir);
  if (!(codegen instanceof LlcStage)) return false;
  return passesUntransformed(new LlcStage({ ...codegen.setup, linkedWith: first.setup.linkedWith }, ir), judge);
}
