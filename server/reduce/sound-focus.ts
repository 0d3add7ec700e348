import { OptSubject } from '../compilers/llvm/opt-subject';
import type { Focus } from '../compilers/types';
import type { FoundSteps } from '../engine/find-steps';
import { judgesByProgram } from './judges';

/**
 * The pass after which a program misbehaves may only expose IR that an earlier one made undefined, and a test of the
 * later pass would show no bug. So unless Alive2 has named the wrong pass, the test starts from the user's own IR.
 */
export function soundFocus({ trials: { subject }, search, focus }: FoundSteps): Focus {
  if (!judgesByProgram(focus.oracle) || !(subject instanceof OptSubject)) return focus;
  return { ...focus, subject: subject.on(subject.input, search.kept) };
}
