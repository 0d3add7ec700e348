import { openChain } from '../stages/open';
import { invalidIrIn } from '../../components/llvm/crash';
import { detectCompilerFailure, detectWrongCode } from '../judges';
import { otherFailure, type Verdict } from '../judges/judge';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Failure } from '../../base/protocol/report';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import type { Session } from '../session';
import type { Toolchain } from '../../toolchain/types';
import type { Attempt } from './attempt';
import { sanitize } from '../rule-out/sanitizers';
import { compilePatiently } from '../rule-out/slow';

/** A failure that has been seen, to be looked for again with other tools or in another source. */
export interface KnownFailure {
  failure: Failure;
  /** The toolchain that showed it. */
  toolchain: string;
  /** It shows only under the user's command as one step. */
  isLiteral?: boolean;
}

const noVerdict = (summary: string): Verdict => ({ outcome: 'other', summary });

/** Whether this very failure is there. Another one, or a program with undefined behaviour, gives no verdict. */
export async function sameFailureIn(
  reproducer: Reproducer,
  toolchain: Toolchain,
  known: KnownFailure,
  session: Session,
) {
  const args = reproducer.args ?? [];
  try {
    const opened = await openChain(reproducer, args, toolchain, session);
    const chain = (known.isLiteral && opened.literal?.()) || opened;
    const attempt = await compilePatiently({ reproducer, args, toolchain, chain, isLiteral: known.isLiteral }, session);
    return await verdictOn(attempt, known, session);
  } catch (error) {
    if (error instanceof FaultlineError) return noVerdict(error.message);
    throw error;
  }
}

async function verdictOn(attempt: Attempt, { failure, toolchain }: KnownFailure, session: Session): Promise<Verdict> {
  const { compiled, chain, reproducer } = attempt;
  if (compiled.output === undefined) {
    const found = await detectCompilerFailure(chain.whole, compiled, session);
    if (!found || !('judge' in found)) return otherFailure(compiled);
    const { signature, summary } = found.judge.failure;
    // A stored report may have misread the verifier, but it keeps what was printed.
    const known = invalidIrIn(failure.output ?? '')?.signature ?? failure.signature;
    const isSame = withoutLines(signature) === withoutLines(known);
    return isSame ? { outcome: 'fail', summary } : noVerdict(`Another failure: ${summary}`);
  }
  if (failure.kind !== 'miscompilation') {
    const needsAssertions = /^(assertion|unreachable) /.test(failure.signature) && attempt.toolchain.id !== toolchain;
    if (needsAssertions && !chain.whole.assertions) return noVerdict('It compiles, but without assertions.');
    return { outcome: 'pass', summary: 'It compiles.' };
  }

  const diagnosis = await detectWrongCode(chain.whole, compiled, session);
  // A report that says so was made under the same denials, which did not hide its failure.
  if ('doubt' in diagnosis && diagnosis.doubt && !failure.denied) return noVerdict(diagnosis.doubt);
  if ('correct' in diagnosis) return { outcome: 'pass', summary: `It is right: ${diagnosis.correct}.` };
  if ('cannotJudge' in diagnosis) return noVerdict(diagnosis.cannotJudge);
  const { judge } = diagnosis;
  if (judge.kind === 'program' && isC(reproducer.language) && !session.judging.anyway) {
    const { finding, dependsOnLayout } = await sanitize(attempt, session);
    if (finding) return noVerdict(`The program has undefined behaviour: ${finding}.`);
    if (dependsOnLayout) return noVerdict("The program's behaviour depends on addresses.");
  }
  return { outcome: 'fail', summary: judge.failure.summary };
}

/** GCC names an assertion by its line, which moves from commit to commit. */
const withoutLines = (signature: string) => signature.replace(/(\.\w+):\d+/g, '$1');
