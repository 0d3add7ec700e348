import { compilerNamed } from '../../components';
import { LlcStage } from '../../components/llvm-codegen/stage';
import { requiredSteps, type Stage } from '../stages/types';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Session } from '../session';
import { reopened, type Reproduction } from '../reproduce/attempt';
import { refusalFor, warn } from './doubt';

/**
 * For a failure that no step's removal cures. Unless a plainer compile passes, which puts a required step at fault, it
 * is there whatever the compiler does, and there is no finding.
 */
export async function runControl(found: Reproduction, stage: Stage, session: Session): Promise<void> {
  const { judge, reproducer, args } = found;
  if (judge.kind === 'crash') return;
  const required = requiredSteps(stage);
  if ((await judge.trial(stage, { steps: required })).outcome !== 'fail') return;
  const message = `The failure is there with every pass off, so nothing shows the compiler to be at fault. ${[likelierCause(found, session), ...session.warnings].join(' ')}`;
  if (required.length === 0) throw new FaultlineError('cannot-judge', message, 'edit-command');
  // The samples of a hang show where it is, and a reference that was built otherwise has passed already.
  if (judge.kind === 'hang' || (judge.kind === 'program' && !session.judging.expectedStdout)) return;

  const plainer = [
    stage instanceof LlcStage ? await stage.withoutCombining() : undefined,
    (await reopened({ ...found, args: compilerNamed(reproducer.compiler).unoptimised(args) }, session))?.whole,
  ];
  for (const compilation of plainer) if (compilation && (await judge.trial(compilation, {})).outcome === 'pass') return;
  if (!session.judging.anyway) throw refusalFor(message);
  warn(message, session);
}

function likelierCause({ judge: { kind, failure } }: Reproduction, { judging }: Session): string {
  if (kind === 'hang') return 'Reading the input alone takes that long. Raise --timeout.';
  if (kind === 'script')
    return 'The test script probably always exits with 0, which means "still failing". Try it on a correct output.';
  if (judging.expectedStdout)
    return `The expected output is probably wrong, or depends on addresses. ${failure.summary}`;
  if (judging.reference) return `The reference flags probably change what the program means. ${failure.summary}`;
  return `The program probably depends on addresses, on memory that it never wrote, or on what the flags define. ${failure.summary}`;
}
