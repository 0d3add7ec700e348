// Tells the failure in one sentence.
import type { Refutation } from '../judges/judge';
import type { Focus } from '../search/focus';

export interface Findings {
  /** The function of the compiled code in which things go wrong, where there is just one. */
  function?: string;
  refutation?: Refutation;
  /** The rewrites that a pass keeps making. */
  iteration?: { isCycle: boolean; rewrites: number };
}

const mostInputs = 4;
const longestValue = 40;

/** The failure in one sentence, which says no more than is known. */
export function storyOf({ stage, judge, guilty, firstShownAt }: Focus, found: Findings = {}): string {
  const nameOf = (id: number | undefined) => stage.steps.find((step) => step.id === id)?.name;
  const pass = nameOf(guilty[0]) ?? 'The compiler';
  const later = firstShownAt === undefined || guilty.includes(firstShownAt) ? undefined : nameOf(firstShownAt);
  const { refutation = judge.refutation } = found;
  const on = found.function ? ` on ${found.function}` : '';

  if (judge.judgesOutput) {
    if (refutation) return `${pass} makes ${refutation.function} ${refutation.effect}${when(refutation)}`;
    return later
      ? `The code is wrong after ${later}, because of what ${pass} did`
      : `${pass} miscompiles ${found.function ?? 'the code'}`;
  }
  if (found.iteration) return `${pass} does not finish${on}: ${repeated(found.iteration)}, again and again`;
  const fails = judge.waitsForLimit ? 'does not finish' : 'crashes';
  if (later) return `${later} ${fails} after ${pass} has run${on}`;
  return judge.crash?.cause === 'invalid-ir'
    ? `${pass} leaves ${found.function ?? 'the IR'} invalid`
    : `${pass} ${fails}${on}`;
}

function repeated({ isCycle, rewrites }: NonNullable<Findings['iteration']>): string {
  if (rewrites === 1) return 'it makes the same rewrite';
  return isCycle ? `${rewrites} rewrites undo each other` : `it makes the same ${rewrites} rewrites`;
}

function when({ inputs }: Refutation): string {
  const told = inputs.filter(({ value }) => value.length <= longestValue).slice(0, mostInputs);
  if (told.length === 0) return inputs.length > 0 ? ' for some input' : '';
  return ` when ${told.map(({ name, value }) => `${name} = ${value}`).join(', ')}${told.length < inputs.length ? ', …' : ''}`;
}
