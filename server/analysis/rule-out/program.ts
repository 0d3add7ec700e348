import { definesMain } from '../../ir/text';
import { detectWrongBehaviour } from '../judges/program';
import { faultOf, interpreted } from '../judges/refinement/programs';
import { FaultlineError } from '../../base/diagnostics/errors';
import { isC } from '../../input/language';
import type { Session } from '../session';
import { reopened, withFlags, type Attempt, type Reproduction } from '../reproduce/attempt';
import { raiseDoubt, warn } from './doubt';
import { missingExtensions } from './instructions';
import { latitudesOf } from './permitted-differences';
import { sanitize, typePunning } from './sanitizers';

const undefinedBehaviour = (finding: string) =>
  `The program has undefined behaviour, so the compiler may do anything with it: ${finding}.`;

/** For a program that misbehaves: every cause other than the compiler that can be tested. */
export async function ruleOutProgram(found: Reproduction, session: Session): Promise<void> {
  await ruleOutProcessor(found, session);
  const isSource = isC(found.reproducer.language);
  if (isSource) await ruleOutUndefinedBehaviour(found, session);
  const fault = faultInIr(found, session);
  if (fault) raiseDoubt(fault, session);
  for (const { doubt, strict } of latitudesOf(found)) {
    const chain = await reopened({ ...found, ...strict }, session);
    const diagnosis = chain && (await detectWrongBehaviour(chain.whole, await chain.whole.compile({}), session));
    if (diagnosis && 'correct' in diagnosis) raiseDoubt(doubt, session);
  }
  if (isSource) await noteCuringFlags(found, session);
}

/** For a program whose reference is unsound. Undefined where the sanitizers add nothing. */
export async function undefinedBehaviourIn(attempt: Attempt, session: Session): Promise<string | undefined> {
  const finding = isC(attempt.reproducer.language) ? (await sanitize(attempt, session)).finding : undefined;
  return finding ? undefinedBehaviour(finding) : faultInIr(attempt, session);
}

function faultInIr({ chain }: Attempt, session: Session): string | undefined {
  const { input } = chain.whole;
  const fault = definesMain(input) ? faultOf(interpreted(input, session)) : undefined;
  return fault && `The program ${fault}. So the compiler may change what it does.`;
}

async function ruleOutProcessor(found: Reproduction, session: Session): Promise<void> {
  if (found.judge.signal !== 'SIGILL' || session.judging.runner?.length) return;
  const missing = await missingExtensions(found, session);
  if (missing.length === 0) return;
  const cause = `The program died of SIGILL, and is built for instructions that this processor lacks: ${missing.slice(0, 8).join(', ')}.`;
  if (session.judging.anyway) return warn(cause, session);
  throw new FaultlineError('cannot-judge', `${cause} Run it on one that has them, or name an emulator with --runner.`);
}

async function ruleOutUndefinedBehaviour(found: Reproduction, session: Session): Promise<void> {
  const { finding, gaps, dependsOnLayout } = await sanitize(found, session);
  if (finding) return raiseDoubt(undefinedBehaviour(finding), session);
  if (dependsOnLayout) {
    raiseDoubt("The program's behaviour depends on addresses, which change from build to build.", session);
  }
  if (gaps.length > 0) warn(`The sanitizers could not run, so these are not ruled out: ${gaps.join('; ')}.`, session);
}

const curingFlags = {
  '-fno-strict-aliasing': 'reads an object through a pointer of another type',
  '-fwrapv': 'relies on signed overflow',
};

async function noteCuringFlags(found: Reproduction, session: Session): Promise<void> {
  const flags = Object.entries(curingFlags).filter(([flag]) => !found.args.includes(flag));
  const outcomes = await session.runner.map(flags, async ([flag]) => {
    const chain = await reopened({ ...found, ...withFlags(found, (args) => [...args, flag]) }, session);
    return chain && (await found.judge.trial(chain.whole, {})).outcome;
  });
  for (const [flag, habit] of flags.filter((_, index) => outcomes[index] === 'pass')) {
    const cast = flag === '-fno-strict-aliasing' && (await typePunning(found, session));
    if (cast)
      raiseDoubt(undefinedBehaviour(`${flag} alone cures it, and the cast at ${cast} breaks strict aliasing`), session);
    else warn(`${flag} alone cures the failure. If the program ${habit}, the compiler is not at fault.`, session);
  }
}
