import type { FixResult } from '../protocol/operations';

type Findings = Pick<FixResult, 'reproducer' | 'witnesses' | 'lit'>;

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** A fix cures the reproducer and its witnesses, and breaks no test that passed before. */
export function verdictOf({ reproducer, witnesses, lit }: Findings): Pick<FixResult, 'fixed' | 'summary'> {
  const notFixed = (why: string) => ({ fixed: false, summary: `Not fixed: ${why}.` });
  if (!reproducer) return notFixed('the edit does not compile');
  if (!reproducer.passes) return notFixed('the reproducer still fails');
  const problems = [
    witnesses?.stillFailing.length &&
      `the fix is too narrow for ${witnesses.stillFailing.length} of ${count(witnesses.total, 'similar input')}`,
    lit?.newFailures.length && `the edit breaks ${count(lit.newFailures.length, 'regression test')}`,
  ].filter(Boolean);
  if (problems.length) return notFixed(`the reproducer passes, but ${problems.join(', and ')}`);
  const checks = [
    witnesses?.total && `with ${count(witnesses.total, 'similar input')} that failed before`,
    lit?.total && `and the edit breaks none of ${count(lit.total, 'regression test')}`,
  ].filter(Boolean);
  return { fixed: true, summary: `Fixed: ${['the reproducer passes', ...checks].join(', ')}.` };
}
