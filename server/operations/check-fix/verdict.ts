// Decides from all the checks whether an edit is a fix.
import { difference, sumBy } from 'lodash-es';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { FixResult, Status } from '../../base/protocol/operations';
import { counted, fileOf, shorten } from '../../base/text/phrases';
import { isBad } from './assessor';

type Findings = Pick<FixResult, 'reproducer' | 'witnesses' | 'comparison' | 'objections' | 'variants' | 'lit'>;

const failures: Partial<Record<Status, string>> = {
  crashes: 'the compiler crashes',
  hangs: 'the compiler hangs',
  wrong: 'the code is wrong',
  invalid: 'the IR is invalid',
  refused: 'the compiler refuses it',
};

const manyLosses = 3;

const listed = (paths: string[]) => paths.slice(0, 2).map(fileOf).join(', ') + (paths.length > 2 ? ', …' : '');

/** A fix makes the reproducer and its witnesses pass, silences nothing, and breaks nothing that was right before. */
export function verdictOf(findings: Findings): Pick<FixResult, 'fixed' | 'summary' | 'needsTestUpdates'> {
  const { reproducer, witnesses, comparison, objections = [], variants, lit } = findings;
  const notFixed = (why: string) => ({ fixed: false, summary: `Not fixed: ${why}.` });
  if (!reproducer) return notFixed('the edit does not compile');
  if (!reproducer.passes) {
    const how = reproducer.status && failures[reproducer.status];
    return notFixed(
      [`the reproducer still fails${how ? ` (${how})` : ''}`, ...objections.map(({ message }) => message)].join(
        ', and ',
      ),
    );
  }
  const variantsBy = (cause: string) => variants?.failing.filter((variant) => variant.cause === cause).length ?? 0;
  const broken = (comparison?.changed.filter(isBad).length ?? 0) + variantsBy('edit');
  const outdated = lit?.changes?.filter(({ status, lost }) => status === 'right' && !lost) ?? [];
  const losing = lit?.changes?.filter(({ lost }) => lost) ?? [];
  const losses = sumBy(losing, ({ lost }) => lost!.length);
  const failing = difference(
    lit?.newFailures,
    [...outdated, ...losing].map(({ name }) => name),
  );
  const remaining = variants?.failing.find(({ cause }) => cause === 'same-bug');
  const cost = `${counted(losses, 'function')} in ${listed(losing.map(({ name }) => name))} ${losses > 1 ? 'lose' : 'loses'} an optimisation`;
  const problems = [
    ...objections.slice(0, 2).map(({ message }) => message),
    witnesses?.stillFailing.length &&
      `the fix is too narrow for ${witnesses.stillFailing.length} of ${counted(witnesses.total, 'similar input')}`,
    remaining && `the fix is too narrow: the bug remains when ${shorten(remaining.description, 160)}`,
    broken && `the edit breaks ${counted(broken, 'input')} that compiled correctly`,
    losses && (losses >= manyLosses ? `the edit is too broad: ${cost}` : cost),
    failing.length && `the edit breaks ${counted(failing.length, 'regression test')} (${listed(failing)})`,
  ].filter(Boolean);
  if (problems.length) return notFixed(`the reproducer passes, but ${problems.join(', and ')}`);
  if (outdated.length > 0) {
    const tests = `${counted(outdated.length, 'test')} ${outdated.length > 1 ? 'need' : 'needs'} updating`;
    return {
      fixed: false,
      needsTestUpdates: true,
      summary: `The fix works, and ${tests}: the new output is judged correct, and the old was wrong or no better.`,
    };
  }
  const checks = [
    witnesses?.total && `with ${counted(witnesses.total, 'similar input')} that failed before`,
    lit?.total && `and the edit breaks none of ${counted(lit.total, 'regression test')}`,
  ].filter(Boolean);
  const changes = comparison?.total
    ? ` It changes ${comparison.changed.length} of ${counted(comparison.total, 'other input')}.`
    : '';
  const others = variantsBy('unknown')
    ? ` Look at ${counted(variantsBy('unknown'), 'variant')} that failed too: it may be this bug or the next.`
    : '';
  return { fixed: true, summary: `Fixed: ${['the reproducer passes', ...checks].join(', ')}.${changes}${others}` };
}

/** What "Fixed" does not mean, or what to do about an objection. */
export function caveatsOf(
  { reproducer, witnesses, comparison, objections = [] }: Findings,
  fixed: boolean,
): Diagnostic[] {
  const objects = (kind: string) => objections.some((objection) => objection.kind === kind);
  return [
    objects('assertion') && diagnostic('assertion-may-be-wrong'),
    objects('switched-off') && diagnostic('narrow-the-transform'),
    fixed && diagnostic('fix-not-proved'),
    fixed && reproducer?.status === 'unjudged' && diagnostic('output-unjudged', { summary: reproducer.summary }),
    witnesses?.total === 0 && diagnostic('no-witnesses'),
    !!witnesses?.unjudged && diagnostic('witnesses-unjudged', { count: witnesses.unjudged }),
    comparison?.total === 0 && diagnostic('nothing-to-compare'),
  ].filter((note) => note !== false);
}
