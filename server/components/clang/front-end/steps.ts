// Lists the steps of clang's front end: its phases, and the declarations of the source.
import { chunk } from 'lodash-es';
import type { StepInfo } from '../../../analysis/stages/types';
import { shorten } from '../../../base/text/phrases';
import { printable } from '../../../base/text/printable';
import { declarationsIn, type Declaration } from '../../../base/c-declarations';

export const phases = ['preprocess', 'parse and check', 'instantiate', 'evaluate constants', 'generate IR'] as const;
export type Phase = (typeof phases)[number];

export interface SourceStep extends StepInfo {
  /** Empty for a phase. */
  declarations: Declaration[];
}

/** The search costs about steps times bytes. */
const mostWork = 4_000_000;
const [fewestSteps, mostSteps] = [16, 200];

/** In a long source, neighbouring declarations share a step, and the last ones keep their own. */
function groupsOf(source: string): Declaration[][] {
  const all = declarationsIn(source);
  const half = Math.floor(Math.min(mostSteps, Math.max(fewestSteps, mostWork / source.length)) / 2);
  if (all.length <= 2 * half) return chunk(all, 1);
  return [...chunk(all.slice(0, -half), Math.ceil((all.length - half) / half)), ...chunk(all.slice(-half), 1)];
}

function labelOf([first, ...others]: Declaration[], source: string): string {
  const place = `${first!.file ? `${first!.file.split('/').at(-1)}:` : 'line '}${first!.line}`;
  if (others.length > 0) return `${place}: ${others.length + 1} declarations`;
  const head = source.slice(first!.from, Math.min(first!.to, first!.from + 300)).replace(/\s+/g, ' ');
  return `${place}: ${shorten(printable(head.replace(/(?<=[\w)]) ?\{.*/, '')), 60)}`;
}

/** Only generating IR can be left out of the phases, as `-fsyntax-only` does. */
export function sourceSteps(source: string, firstId: number): SourceStep[] {
  const phase = (name: Phase) => ({ name, nesting: ['front end'], required: name !== 'generate IR', declarations: [] });
  const declared = groupsOf(source).map((declarations) => ({
    name: labelOf(declarations, source),
    nesting: ['front end', 'declarations'],
    declarations,
  }));
  return [...phases.slice(0, 2).map(phase), ...declared, ...phases.slice(2).map(phase)].map((step, index) => ({
    ...step,
    id: firstId + index,
    text: step.name,
  }));
}

const byFrame: [Phase, RegExp][] = [
  ['evaluate constants', /Evaluat(e(As|For|InPlace|Value|Init|With|Known)|or)|^interp::|^Evaluate$/],
  ['instantiate', /Instantiat|^Sema::(Subst|Deduce)|^TreeTransform/],
  ['generate IR', /^(CodeGen|CG[A-Z]|BackendConsumer)/],
];

/** By the innermost frame that tells. */
export function phaseOf(stack: readonly { function: string }[]): Phase {
  const names = stack.map((frame) => frame.function);
  const told = names.flatMap((name) => byFrame.find(([, pattern]) => pattern.test(name)) ?? [])[0] as Phase | undefined;
  const firstOwner = names.find((name) => /^(Sema|Parser|Preprocessor|\w*Lexer)::/.test(name));
  return told ?? (firstOwner && !/^(Sema|Parser)::/.test(firstOwner) ? 'preprocess' : 'parse and check');
}
