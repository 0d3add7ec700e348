import type { Compiled, Oracle, Subject, Verdict } from '../compilers/types';
import type { Session } from '../session';
import { describeEnd } from '../process/runner';
import type { Failure } from '../protocol/report';

/** An oracle for the failure found, a clean bill, or the reason why there can be neither. */
export type Detection = { oracle: Oracle } | { correct: string } | { cannotJudge: string };

/** Looks for one kind of failure in the subject's own compile. Undefined where that kind does not apply. */
export type Detector = (subject: Subject, compiled: Compiled, session: Session) => Promise<Detection | undefined>;

const longestExcerpt = 8000;

export function excerpt(text: string): string {
  return text.length > longestExcerpt ? `${text.slice(0, longestExcerpt)}\n[…]` : text;
}

/** For a compile that gave no output, and did not fail in the way sought. */
export function otherFailure({ crash, process }: Compiled): Verdict {
  return { outcome: 'other', summary: crash ? crash.summary : `The compiler ${describeEnd(process)}.` };
}

/** An oracle for wrong code: a compile that gives no output is neither the failure nor a pass. */
export function outputOracle(
  failure: Failure,
  judge: (subject: Subject, output: string, input: string | undefined) => Promise<Verdict>,
): Oracle {
  return {
    failure,
    async trial(subject, variant) {
      const compiled = await subject.compile(variant);
      if (compiled.output === undefined) return { ...otherFailure(compiled), compiled };
      return { ...(await judge(subject, compiled.output, variant.input)), compiled };
    },
  };
}
