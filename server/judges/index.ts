import type { Compiled, Subject } from '../compilers/types';
import type { Session } from '../session';
import { detectCrash } from './crash';
import type { Detection } from './detector';
import { detectHang } from './hang';
import { detectWrongBehaviour } from './program';
import { detectWrongIr } from './refinement';
import { detectByScript } from './test-script';

const compilerFailures = [detectCrash, detectHang];
const wrongCode = [detectWrongBehaviour, detectWrongIr];

/** A crash or a hang, which needs no link and no run. */
export async function detectCompilerFailure(subject: Subject, compiled: Compiled, session: Session) {
  for (const detect of compilerFailures) {
    const detection = await detect(subject, compiled, session);
    if (detection) return detection;
  }
  return undefined;
}

export async function detectWrongCode(subject: Subject, compiled: Compiled, session: Session): Promise<Detection> {
  const detections: Detection[] = [];
  for (const detect of session.options.testScript === undefined ? wrongCode : [detectByScript]) {
    const detection = await detect(subject, compiled, session);
    if (detection && 'oracle' in detection) return detection;
    if (detection) detections.push(detection);
  }
  // A program that runs correctly is a verdict, even where Alive2 has none to add.
  const verdict = detections.find((detection) => 'correct' in detection) ?? detections[0];
  return verdict ?? { correct: 'it compiles, and without a main function or --test there is no more to check' };
}
