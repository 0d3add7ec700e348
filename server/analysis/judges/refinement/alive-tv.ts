// Checks refinement with Alive2.
import { errorOf } from '../../../base/diagnostics/errors';
import { findProgram } from '../../../base/process/find-program';
import { readModule } from '../../../ir/reader';
import { withoutAliasTypes, withoutParameterAttributes, withTargetOf } from '../../../ir/text';
import type { Session } from '../../session';
import type { Refinement, RefinementChecker } from './checker';

type AliveVerdict =
  | { result: 'correct' }
  | { result: 'wrong'; error: string; counterexample: string; function?: string }
  | { result: 'unknown'; why: string };

const chosenPath = ({ options }: Session) => options.aliveTv || process.env.FAULTLINE_ALIVE_TV;

/** Undefined where `alive-tv` is not installed. */
export function aliveTv(session: Session): RefinementChecker | undefined {
  const file = findProgram(chosenPath(session) || 'alive-tv');
  if (!file) return undefined;
  const checker: RefinementChecker = {
    async check(source, target, seconds): Promise<Refinement> {
      const found = await runAliveTv(file, source, target, seconds, session);
      if (found.result === 'correct') return { ...found, proved: true, why: 'Alive2 finds the transformation correct' };
      if (found.result === 'unknown') return { ...found, why: `alive-tv gave no verdict (${found.why})` };
      if ([source, target].some((ir) => losesAttributes(ir, found.function))) {
        const why =
          'Alive2 objects to the IR without its noalias, nofree and !tbaa, whose removal can make a correct change look wrong';
        return { result: 'unknown', why };
      }
      const summary = `Alive2${found.function ? `, on @${found.function}` : ''}: ${found.error}.`;
      return {
        result: 'wrong',
        summary,
        function: found.function,
        counterexample: found.counterexample,
        rechecker: checker,
      };
    },
  };
  return checker;
}

/** Whether the user has asked for it, by naming it. */
export const wantsAliveTv = (session: Session) => Boolean(chosenPath(session));

export function missingAliveTv(session: Session): string {
  const chosen = chosenPath(session);
  return chosen ? `alive-tv is not at ${chosen}` : 'alive-tv (from Alive2) was not found';
}

/** Alive2 refuses a function that has `noalias` or `nofree` parameters, or type-based alias metadata. */
const withoutUnsupported = (ir: string) => withoutParameterAttributes(withoutAliasTypes(ir), ['noalias', 'nofree']);

/** Whether Alive2 saw less than is written of the function, or of those that it calls. */
function losesAttributes(ir: string, name: string | undefined): boolean {
  const { functions } = readModule(ir);
  const judged = functions.get(`@${name}`);
  // LLVM's parser gives an intrinsic its attributes back.
  const callees = [...functions.values()].filter(
    (it) => !it.name.startsWith('@llvm.') && judged?.text.includes(`${it.name}(`),
  );
  const seen = judged ? [judged.text, ...callees.map(({ text }) => text.split('\n')[0])].join('\n') : ir;
  return withoutUnsupported(seen) !== seen;
}

async function runAliveTv(
  file: string,
  source: string,
  target: string,
  seconds: number,
  session: Session,
): Promise<AliveVerdict> {
  const prepared = (ir: string) => session.scratch.store(withoutUnsupported(ir), '.ll');
  // Flags such as -mtriple show only in the output, and alive-tv wants both sides to agree.
  const sameTarget = withTargetOf(target, source);
  const own = session.judging.aliveArgs ?? [];
  const defaults = ['--disable-undef-input', `--smt-to=${Math.round(seconds * 1000)}`];
  const optionName = (arg: string) => /^-*([^=]*)/.exec(arg)![1];
  const args = [...defaults.filter((arg) => !own.map(optionName).includes(optionName(arg))), ...own];
  const run = await session.runner.run({
    file,
    args: [...args, prepared(sameTarget), prepared(target)],
    cwd: session.scratch.directory,
    // It asks the solver several questions for each function.
    limits: { seconds: seconds * 3, memoryBytes: 8 * 2 ** 30 },
  });
  const refused = /Unknown command line argument '[^']*'/.exec(run.stderr);
  if (refused) throw errorOf('bad-alive-argument', { complaint: refused[0] });
  return readVerdict(run.stdout.toString() + run.stderr, run.stopped !== undefined);
}

export function readVerdict(printed: string, stopped: boolean): AliveVerdict {
  // Transformation doesn't verify!
  //
  // ERROR: Target is more poisonous than source
  //
  // Example:
  for (const section of printed.split(/^-{20,}$|^Summary:$/m)) {
    const wrong = /^Transformation doesn't verify![^]*?^ERROR: (.*)/m.exec(section);
    if (!wrong || /^(Timeout|program doesn't type check)/i.test(wrong[1]!)) continue;
    const name = /^define [^@\n]*@([^(\n]+)\(/m.exec(section)?.[1];
    return { result: 'wrong', error: wrong[1]!, counterexample: section.trim(), function: name };
  }
  const count = (what: string) => Number(new RegExp(`(\\d+) ${what}`).exec(printed)?.[1] ?? NaN);
  const open = count('incorrect') + count('failed-to-prove') + count('Alive2 errors');
  if (open === 0 && count('correct transformations') > 0) return { result: 'correct' };
  const why = /^ERROR: (.*)/m.exec(printed)?.[1] ?? (stopped ? 'Timeout' : printed.trim().split('\n')[0]);
  return { result: 'unknown', why: open === 0 ? 'no function to compare' : why || 'no output' };
}
