// Interprets whole programs in IR, to find undefined behaviour before and after optimisation.
import { fullBudget, interpret, type ProgramRun } from '../../../ir/interpreter';
import type { Session } from '../../session';
import type { Compilation } from '../../stages/types';
import type { Judge } from '../judge';
import { refinementChecker, refinementOf } from '.';

/** What the IR does with the case's arguments, by LangRef. */
export function interpreted(ir: string, { judging, options }: Session, budget?: number): ProgramRun {
  if (options.judge === 'alive2') return { result: 'no verdict', why: 'anything under --judge alive2' };
  return interpret(ir, judging.programArgs, budget);
}

/** Completes "The program …", where a compiler may make of it what it likes. */
export function faultOf(run: ProgramRun): string | undefined {
  if (run.result !== 'undefined' && !(run.result === 'open' && run.onUndef)) return undefined;
  const where = run.at ? `in ${run.at.function}, \`${run.at.text}\`` : 'it';
  return `${run.result === 'undefined' ? 'has undefined behaviour' : 'depends on undef or poison'}: ${where} ${run.why}`;
}

/**
 * Whether optimised IR still does what its input does on this run. If not, a judge of that: translating such IR can
 * hide the fault, as when a division by zero is dropped because nothing uses it.
 */
export async function checkOptimisedProgram(
  stage: Compilation,
  output: string,
  session: Session,
): Promise<{ judge: Judge } | { sound: true } | { doubt: string }> {
  const before = interpreted(stage.input, session);
  const after = before.result === 'finished' ? interpreted(output, session) : before;
  if (after.result === 'no verdict') return { doubt: `the interpreter has no verdict on ${after.why}` };
  if (before.result !== 'finished')
    return { doubt: `even unoptimised, it ${faultOf(before) ?? 'depends on choices that LLVM may make'}` };
  if (after.result === 'finished' && after.status === before.status && after.output.equals(before.output))
    return { sound: true };

  const options = {
    checker: refinementChecker(session, 'builtin'),
    scope: 'main',
    budget: fullBudget + 12 * before.steps,
  } as const;
  const diagnosis = await refinementOf(stage, output, session.timeoutSeconds, session, options);
  return 'judge' in diagnosis
    ? diagnosis
    : { doubt: `interpreted, it ${faultOf(after) ?? 'does not surely behave as its input'}` };
}
