// Finds the file of a program whose compile has the failure.
import { intersection } from 'lodash-es';
import { diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { detectWrongCode } from '../judges';
import type { Judge } from '../judges/judge';
import type { Reproduction } from '../reproduce/attempt';
import type { Part } from '../stages/types';
import type { StepFinding } from './focus';
import { minimalSubset, showingTrials } from './minimal-subset';
import { passesUntransformed } from './stage-at-fault';

interface PartAtFault extends Reproduction {
  /** The steps of the files that the failure does not need. */
  apart?: StepFinding & { steps: number[] };
}

/** Of a program's several files, the first whose own compile has the failure. Any other reproduction is its own part. */
export async function partAtFault(reproduction: Reproduction): Promise<PartAtFault> {
  const { judge, session, diagnostics } = reproduction;
  const { parts } = reproduction.chain;
  if (!parts) return reproduction;

  const allBut = (needed: readonly Part[]): PartAtFault['apart'] => ({
    steps: parts.flatMap((part) => (needed.includes(part) ? [] : part.chain.whole.steps.map(({ id }) => id))),
    outcome: 'fail',
    summary: 'The failure is there without the steps of this file.',
  });

  const suspects = await suspectParts(reproduction, parts);
  for (const part of suspects) {
    const { outcome, compiled } = await judge.trial(part.chain.whole, {});
    if (outcome !== 'fail' || (await onlyExposes(part, compiled.output, parts.at(-1)!, judge))) continue;
    const note = diagnostic('file-at-fault', {
      name: part.name,
      isShownByRun: !!judge.judgesOutput && part.siblings.length > 1,
    });
    return {
      ...reproduction,
      chain: part.chain,
      compiled,
      diagnostics: [...diagnostics, note],
      apart: allBut([...part.startsFrom, part]),
    };
  }

  for (const part of judge.judgesOutput ? intersection(parts.at(-1)!.siblings.slice(1), suspects) : []) {
    const chain = await part.withEarlierOptimised();
    const compiled = await chain.whole.compile({});
    // The first judge remembers this very output as correct, so another is needed.
    const diagnosis = await detectWrongCode(chain.whole, compiled, session);
    if (!('judge' in diagnosis)) continue;
    const before = part.siblings.slice(0, part.siblings.indexOf(part));
    const note = diagnostic('files-at-fault', { name: part.name, others: before.map(({ name }) => name) });
    const apart = allBut([...part.startsFrom, ...before, part]);
    return { ...reproduction, chain, compiled, judge: diagnosis.judge, diagnostics: [...diagnostics, note], apart };
  }
  throw errorOf('unstable-in-parts', { summary: judge.failure.summary });
}

/** Bisects over the outputs that are there already, so that a trial costs only a link. */
async function suspectParts(
  { chain, judge, compiled, session }: Reproduction,
  parts: readonly Part[],
): Promise<readonly Part[]> {
  if (!judge.runsProgram || !chain.optimisedOnly || parts.length <= 2) return parts;
  const fails = async (chosen: Part[]) =>
    (await judge.trial(chain.optimisedOnly!(chosen, compiled), {})).outcome === 'fail';
  const onTrial = showingTrials('Finding the file', session.host);
  return (await minimalSubset(parts, fails, { onTrial })) ?? parts;
}

/** Pre-link passes have no code generator of their own, so their IR is put to that of the link. */
async function onlyExposes(
  { chain, linkedWith }: Part,
  ir: string | undefined,
  last: Part,
  judge: Judge,
): Promise<boolean> {
  const { first, later } = chain;
  if (!judge.runsProgram || ir === undefined || later.length > 0 || !first.refinable) return false;
  const codegen = last.chain.later.at(-1)?.on(ir);
  return !!codegen && passesUntransformed(codegen, judge, linkedWith);
}
