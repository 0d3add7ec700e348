// Phrases about a report that several views share.
import type { ShownChange } from '../../server/base/protocol/panel';
import type { Report } from '../../server/base/protocol/report';
import { fileOf } from '../../server/base/text/phrases';
import { guiltyPasses, stepNumber } from '../../server/base/text/report-text';
import { count } from '../shell/plain-text';
import type { OpenSource } from './open-sources';
import type { Ranked } from './ranking';

/** Such as "crash in instcombine". */
export function verdict(report: Report): string {
  const guilty = guiltyPasses(report).join(', ');
  return guilty ? `${report.failure.kind} in ${guilty}` : report.failure.kind;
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
  const own = ['line ', `${fileOf(path)}:`];
  const renumber = (whole: string, lead: string, line: string) => (own.includes(lead) ? lead + now(+line) : whole);
  return reasons.map((reason) => reason.replace(/(\bline |[\w.+-]+:)(\d+)/g, renumber));
}

/** Such as "wrongly created". */
export function changeVerb({ kind, wrong }: ShownChange): string {
  return kind === 'handled' ? 'failed on' : wrong ? `wrongly ${kind}` : kind;
}

/** The code to show for a suspect line. */
export function codeOf({ line, condition }: { line: number; condition?: string }, source: OpenSource | undefined) {
  const now = source?.now(line);
  if (source && now === undefined) return '(deleted)';
  return condition ?? (source?.drift === 'unknown' ? undefined : source?.lines[now! - 1]?.trim());
}
