// Judges IR by whether the output refines the input.
import { diagnostic } from '../../../base/diagnostics';
import { memoByText } from '../../../base/storage/memo';
import type { Session } from '../../session';
import type { Compilation } from '../../stages/types';
import { excerpt, outputJudge, type Diagnose, type Diagnosis, type Verdict } from '../judge';
import { aliveTv, missingAliveTv, wantsAliveTv } from './alive-tv';
import { builtinChecker } from './builtin';
import { asSentence, type CheckOptions, type Refinement, type RefinementChecker } from './checker';
import { deliberateChanges } from './deliberate-changes';

/** The one that `--judge` names. `auto` asks Alive2, where it is installed, unless the built-in judge finds a fault. */
export function refinementChecker(session: Session, choice = session.options.judge ?? 'auto'): RefinementChecker {
  const builtin = builtinChecker();
  if (choice === 'builtin') return builtin;
  const alive = aliveTv(session);
  const missing: Refinement = { result: 'unknown', why: missingAliveTv(session) };
  if (choice === 'alive2') return alive ?? { check: async () => missing };
  return {
    async check(source, target, seconds, options) {
      const first = await builtin.check(source, target, seconds, options);
      if (first.result === 'wrong') return first;
      const second = (await alive?.check(source, target, seconds)) ?? missing;
      if (second.result !== 'unknown') return second;
      if (first.result === 'correct' && (alive || !wantsAliveTv(session))) return first;
      return { result: 'unknown', why: `${first.why}, and ${second.why}` };
    },
  };
}

export const seesAcrossFunctions = ({ steps }: Compilation) =>
  steps.some(({ nesting }) => !nesting.includes('function'));

/** Wrong IR shows as output that does not refine the input. */
export const detectWrongIr: Diagnose = async (compilation, { output }, session) => {
  if (!compilation.refinable || output === undefined) return undefined;
  return refinementOf(compilation, output, session.timeoutSeconds, session, { insists: true });
};

export async function refinementOf(
  compilation: Compilation,
  output: string,
  seconds: number,
  session: Session,
  { checker = refinementChecker(session), ...options }: CheckOptions & { checker?: RefinementChecker } = {},
): Promise<Diagnosis> {
  // Printing the input through the compiler makes the two texts comparable.
  const untouched = (await compilation.compile({ steps: [] })).output ?? compilation.input;
  if (untouched === output) return { correct: 'the passes leave the IR unchanged' };

  const started = performance.now();
  const scope = seesAcrossFunctions(compilation) ? 'external' : 'all';
  const found = await checker.check(untouched, output, seconds, { scope, rules: compilation.rules, ...options });
  if (found.result === 'correct') return { correct: found.why };
  const deliberate = await deliberateChanges(compilation, output);
  if (deliberate.length > 0) return { cannotJudge: diagnostic('deliberate-change', { passes: deliberate }) };
  if (found.result === 'unknown') {
    const hasAlive = aliveTv(session) !== undefined && session.options.judge !== 'builtin';
    return { cannotJudge: diagnostic('refinement-unknown', { why: found.why, hasAlive }) };
  }
  const { rechecker, summary, run } = found;

  const verdictSeconds = run ? 0 : (performance.now() - started) / 1000;
  // Trials are much like the first check, and a few hard ones must not use up the user's time.
  const trialSeconds = Math.min(seconds, Math.max(1, 2 * verdictSeconds));
  const memo = memoByText<Verdict>();
  void memo([output, compilation.input], async () => ({ outcome: 'fail', summary }));
  void memo([untouched, compilation.input], async () => ({ outcome: 'pass', summary: 'The IR is unchanged.' }));

  const verdictOn = (current: Compilation, output: string, input = current.input) =>
    memo([output, input], async () => {
      const checked = await rechecker.check(input === compilation.input ? untouched : input, output, trialSeconds);
      if (checked.result === 'wrong') return { outcome: 'fail', summary: checked.summary };
      return { outcome: checked.result === 'correct' ? 'pass' : 'other', summary: asSentence(checked.why) };
    });
  const failure = {
    kind: 'miscompilation' as const,
    judge: 'refinement' as const,
    signature: 'wrong IR',
    summary,
    stack: [],
    counterexample: excerpt(found.counterexample),
    wrongRun: run,
  };
  const traits = {
    confirms: true,
    wrongFunction: found.function,
    otherCause: diagnostic('unportable-program', { summary }),
  };
  return { judge: outputJudge({ ...traits, failure, verdictSeconds }, verdictOn) };
}
