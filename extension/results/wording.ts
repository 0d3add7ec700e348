import { posix } from 'node:path';
import type { ShownChange } from '../../server/base/protocol/panel';
import { stepNumber, type Report } from '../../server/base/protocol/report';
import { joinWords } from '../../server/base/text/shell-words';
import { count } from '../shell/plain-text';
import type { Ranked } from './ranking';

export function commandLine({ compiler, args = [] }: { compiler: string; args?: string[] }): string {
  return joinWords([compiler, ...args]);
}

/** Such as "crash in instcombine". */
export function verdict({ failure, steps }: Report): string {
  const guilty = new Set(steps.filter((step) => step.role === 'guilty').map((step) => step.name));
  return guilty.size > 0 ? `${failure.kind} in ${[...guilty].join(', ')}` : failure.kind;
}

export function place({ path, line }: { path: string; line: number }): string {
  return `${posix.basename(path)}:${line}`;
}

/** Such as "#4, tied with 2 others". */
export function standing({ rank, tied }: Ranked<unknown>): string {
  return tied > 0 ? `#${rank}, tied with ${count(tied, 'other')}` : `#${rank}`;
}

/** Such as "instcombine (guilty)", with the guilty first. */
export function stepNames(report: Report, ids: number[]): string[] {
  const steps = report.steps.filter((step) => ids.includes(step.id));
  steps.sort((a, b) => Number(b.role === 'guilty') - Number(a.role === 'guilty'));
  return [...new Set(steps.map((step) => `${step.name} (${step.role})`))];
}

/** Such as "instcombine (step 3)". */
export function stepTitle(report: Report, id: number | undefined): string {
  const step = report.steps.find((each) => each.id === id);
  return step ? `${step.name} (step ${stepNumber(report, step.id)})` : 'The guilty step';
}

/** Reasons name lines of their own file, as "line 744" or "GVN.cpp:744". This gives those their numbers of today. */
export function renumbered(reasons: string[], path: string, now: (line: number) => number): string[] {
  const own = ['line ', `${posix.basename(path)}:`];
  const renumber = (whole: string, lead: string, line: string) => (own.includes(lead) ? lead + now(+line) : whole);
  return reasons.map((reason) => reason.replace(/(\bline |[\w.+-]+:)(\d+)/g, renumber));
}

/** Such as "wrongly created". */
export function deed({ kind, wrong }: ShownChange): string {
  return kind === 'handled' ? 'failed on' : wrong ? `wrongly ${kind}` : kind;
}
