// Looks for a known failure again, with other tools or in another source.
import { wordsOf } from '../../base/diagnostics';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Failure } from '../../base/protocol/report';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import { compileOrHang } from '../hangs';
import { detectCompilerFailure, detectWrongCode } from '../judges';
import { otherFailure, type Verdict } from '../judges/judge';
import { interpretProgram } from '../rule-out/interpreted';
import { sanitize } from '../rule-out/sanitizers';
import type { Session } from '../session';
import { openChain } from '../stages/open';
import { Refusal } from '../stages/refusal';
import { isCheck } from '../stages/types';
import type { Attempt } from './attempt';

/** A failure that has been seen, to be looked for again with other tools or in another source. */
export interface KnownFailure {
  failure: Failure;
  /** The toolchain that showed it. */
  toolchain: string;
  /** It shows only under the user's command as one step. */
  isLiteral?: boolean;
  /** It is a crash of a front end, whose right answer may be an error. */
  isInFrontEnd?: boolean;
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
    return await verdictOn(
      await compileOrHang({ reproducer, args, toolchain, chain, session, isLiteral: known.isLiteral }),
      known,
    );
  } catch (error) {
    const diagnosed =
      known.isInFrontEnd && error instanceof Refusal && error.data.lines.find((line) => /:\d+:\d+: error: /.test(line));
    if (diagnosed) return { outcome: 'pass' as const, summary: `It is rejected, with no crash: ${diagnosed}` };
    if (error instanceof FaultlineError) return noVerdict(error.message);
    throw error;
  }
}

async function verdictOn(attempt: Attempt, { failure, toolchain }: KnownFailure): Promise<Verdict> {
  const { compiled, chain, reproducer, session } = attempt;
  if (compiled.output === undefined) {
    const found = await detectCompilerFailure(chain.whole, compiled, session);
    if (!found || !('judge' in found)) return otherFailure(compiled);
    const { signature, summary } = found.judge.failure;
    // The verifier's own first line says more than the signature that was read from it.
    const isSameComplaint =
      compiled.crash?.cause === 'invalid-ir' && firstLine(compiled.process.stderr) === firstLine(failure.output);
    const isSame = isSameComplaint || withoutLines(signature) === withoutLines(failure.signature);
    return isSame ? { outcome: 'fail', summary } : noVerdict(`Another failure: ${summary}`);
  }
  if (failure.kind !== 'miscompilation') {
    const needsAssertions = isCheck(failure.cause) && attempt.toolchain.id !== toolchain;
    if (needsAssertions && !chain.whole.assertions) return noVerdict('It compiles, but without assertions.');
    return { outcome: 'pass', summary: 'It compiles.' };
  }

  const diagnosis = await detectWrongCode(chain.whole, compiled, session);
  // A report that says so was made under the same denials, which did not hide its failure.
  if ('doubt' in diagnosis && diagnosis.doubt && !failure.denied) return noVerdict(wordsOf(diagnosis.doubt));
  if ('correct' in diagnosis) return { outcome: 'pass', summary: `It is right: ${diagnosis.correct}.` };
  if ('cannotJudge' in diagnosis) return noVerdict(wordsOf(diagnosis.cannotJudge));
  const { judge } = diagnosis;
  if (judge.runsProgram && !session.judging.anyway) {
    const fault = isC(reproducer.language) ? (await sanitize(attempt)).fault : (await interpretProgram(attempt)).fault;
    if (fault) return noVerdict(wordsOf(fault));
  }
  return { outcome: 'fail', summary: judge.failure.summary };
}

const firstLine = (text = '') => text.split('\n', 1)[0];

/** GCC names an assertion by its line, which moves from commit to commit. */
const withoutLines = (signature: string) => signature.replace(/(\.\w+):\d+/g, '$1');
