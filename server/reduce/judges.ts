import { rmSync } from 'node:fs';
import type { Oracle, Subject } from '../compilers/types';
import type { Session } from '../session';
import { findAliveTv } from '../judges/refinement/alive-tv';
import { refinementOf } from '../judges/refinement';
import { runProgram } from '../judges/run-program';
import { describeEnd } from '../process/runner';
import { countHazards } from './ir-text';

/** How the subject's own input fails, or undefined where it does not show the failure. */
export type Judge = (subject: Subject) => Promise<string | undefined>;

export const judgesByProgram = ({ failure }: Oracle) => failure.signature === 'wrong behaviour';

export function oracleJudge(oracle: Oracle): Judge {
  return async (subject) => {
    const { outcome, summary } = await oracle.trial(subject, { input: subject.input });
    return outcome === 'fail' ? summary : undefined;
  };
}

/** Alive2 knows what is undefined, so nothing that it calls wrong is the program's own fault. */
export async function aliveOracle(subject: Subject, session: Session): Promise<Oracle | undefined> {
  const seesAcrossFunctions = subject.steps.some(({ nesting }) => !nesting.includes('function'));
  if (!subject.refinable || !subject.steps.length || seesAcrossFunctions || !findAliveTv(session)) return undefined;
  const { output } = await subject.compile({});
  if (output === undefined) return undefined;
  const detection = await refinementOf(subject, output, session.timeoutSeconds, session);
  return 'oracle' in detection ? detection.oracle : undefined;
}

/**
 * The quickest way to make a program differ from its reference is to make it undefined. So the unoptimised program
 * has to keep doing exactly what it did, without leaning more on undefined values.
 */
export async function programJudge(original: Subject, oracle: Oracle, session: Session): Promise<Judge> {
  const behaviourOf = async ({ program }: Subject) => {
    const executable = await program?.reference();
    if (!executable) return undefined;
    const result = await runProgram(executable, session, { seconds: session.timeoutSeconds });
    rmSync(executable, { force: true });
    return `${describeEnd(result)}\n${result.stdout.toString('latin1')}`;
  };
  const wanted = await behaviourOf(original);
  const hazards = countHazards(original.input);
  const judge = oracleJudge(oracle);
  return async (subject) => {
    if (!subject.program || countHazards(subject.input) > hazards) return undefined;
    const failure = await judge(subject);
    return failure !== undefined && (await behaviourOf(subject)) === wanted ? failure : undefined;
  };
}
