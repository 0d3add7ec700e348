// Runs the control for a failure that remains whichever step is left out.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { reopened, type Reproduction } from '../reproduce/attempt';
import { requiredSteps, type Stage } from '../stages/types';
import { refusalFor } from './doubt';

/**
 * Unless a plainer compile passes, which puts a required step at fault, the failure is there whatever the compiler
 * does, and there is no finding.
 */
export async function runControl(found: Reproduction, stage: Stage): Promise<Diagnostic[]> {
  const { judge, reproducer, args, session } = found;
  const required = requiredSteps(stage);
  if (!judge.otherCause || (await judge.trial(stage, { steps: required })).outcome !== 'fail') return [];
  const causes = [judge.otherCause, ...found.diagnostics.filter(({ severity }) => severity === 'warning')];
  const doubt = diagnostic('fails-without-passes', { causes });
  if (required.length === 0) throw errorOf('no-verdict', { reason: doubt }).offering('edit-command');
  if (judge.hasControl) return [];

  const unoptimised = await reopened({
    ...found,
    args: session.compilers.named(reproducer.compiler).unoptimised(args),
  });
  for (const plainer of [await stage.plainest?.(), unoptimised?.whole]) {
    if (plainer && (await judge.trial(plainer, {})).outcome === 'pass') return [];
  }
  if (!session.judging.anyway) throw refusalFor(doubt);
  return [doubt];
}
