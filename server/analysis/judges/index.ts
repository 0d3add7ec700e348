// Chooses the judge for the first compile of a reproducer.
import type { Session } from '../session';
import type { Compilation, Compiled } from '../stages/types';
import { detectCrash } from './crash';
import { detectHang } from './hang';
import type { Diagnosis } from './judge';
import { detectWrongMachineCode } from './machine-code';
import { detectWrongBehaviour } from './program';
import { detectWrongIr } from './refinement';
import { detectByScript } from './test-script';

const compilerFailures = [detectCrash, detectHang];
const wrongCode = [detectWrongBehaviour, detectWrongIr, detectWrongMachineCode];

/** A crash or a hang, which needs no link and no run. */
export async function detectCompilerFailure(compilation: Compilation, compiled: Compiled, session: Session) {
  for (const detect of compilerFailures) {
    const diagnosis = await detect(compilation, compiled, session);
    if (diagnosis) return diagnosis;
  }
  return undefined;
}

export async function detectWrongCode(
  compilation: Compilation,
  compiled: Compiled,
  session: Session,
): Promise<Diagnosis> {
  const diagnoses: Diagnosis[] = [];
  for (const detect of session.judging.testScript === undefined ? wrongCode : [detectByScript]) {
    const diagnosis = await detect(compilation, compiled, session);
    if (diagnosis && 'judge' in diagnosis) return diagnosis;
    if (diagnosis) diagnoses.push(diagnosis);
  }
  // A program that runs correctly is a verdict, even where refinement has none to add.
  // Functions that are right are none on a program that could not be judged.
  const verdict = compiled.machineCode
    ? diagnoses[0]
    : (diagnoses.find((diagnosis) => 'correct' in diagnosis) ?? diagnoses[0]);
  return (
    verdict ?? {
      correct: compilation.unjudged
        ? 'it compiles, and wrong code in this language needs a --test script'
        : 'it compiles, and without a main function or --test there is no more to check',
    }
  );
}
