// Judges machine code by calling its functions, with the interpreter as the reference.
import { wordsOf } from '../../../base/diagnostics';
import { memoByText } from '../../../base/storage/memo';
import { fullBudget } from '../../../ir/interpreter';
import type { Session } from '../../session';
import type { MachineCode } from '../../stages/machine-code';
import { excerpt, otherFailure, type Diagnose, type Judge, type Verdict } from '../judge';
import { asSentence } from '../refinement/checker';
import { checkMachineCode, type Checked } from './check';

/** Steps for another input, which has the known counterexample to start from. */
const trialBudget = 30_000;
const callsOfTrial = 500;

export const detectWrongMachineCode: Diagnose = async (compilation, { machineCode }, session) => {
  if (!machineCode) return undefined;
  const checked = await checkMachineCode(machineCode, { budget: fullBudget }, session);
  if (checked.result === 'wrong') return { judge: judgeOf(checked, machineCode, session) };
  const gap = checked.result === 'no verdict' ? checked.why : checked.gap;
  // C is mostly compiled for other reasons than to have its functions called.
  const isAlone = machineCode.ir === compilation.input;
  if (gap && isAlone) return { cannotJudge: gap };
  return isAlone ? { correct: wordsOfPass(checked as Checked & { result: 'nothing found' }) } : undefined;
};

const wordsOfPass = ({ calls }: { calls: number }) =>
  `the machine code does as the interpreter does in ${calls === 1 ? '1 call' : `${calls.toLocaleString('en')} calls`}, which is no proof`;

export function verdictOf(checked: Checked): Verdict {
  if (checked.result === 'wrong') return { outcome: 'fail', summary: checked.summary };
  if (checked.result === 'no verdict') return { outcome: 'other', summary: wordsOf(checked.why) };
  return { outcome: 'pass', summary: asSentence(wordsOfPass(checked)) };
}

function judgeOf(
  { wrong, summary, plan: whole }: Checked & { result: 'wrong' },
  first: MachineCode,
  session: Session,
): Judge {
  const { callee, call, expected, actual } = wrong;
  const others = whole.calls.filter((planned) => planned.callee === callee && planned.call !== call);
  const calls = [wrong, ...others.slice(0, callsOfTrial)].map((planned) => ({ ...planned, index: 0 }));
  const plan = { source: whole.source, functions: [callee], calls };
  const inputs = call.told().inputs.map(({ name, value }) => `${name} = ${value}`);
  const memo = memoByText<Verdict>();
  return {
    failure: {
      kind: 'miscompilation',
      judge: 'machine-code',
      signature: 'wrong machine code',
      summary,
      stack: [],
      counterexample: excerpt(
        [
          `${callee.name} is called with:`,
          ...inputs,
          '',
          `The IR gives: ${expected}`,
          `The machine code gives: ${actual}`,
        ].join('\n'),
      ),
    },
    judgesOutput: true,
    confirms: true,
    wrongFunction: callee.name.slice(1),
    refutation: { function: callee.name, effect: wrong.problem.replace(/^(\w+)s /, '$1 '), inputs: call.told().inputs },
    async trial(compilation, variant) {
      const compiled = await compilation.compile(variant);
      const { output, machineCode } = compiled;
      if (output === undefined) return { ...otherFailure(compiled), compiled };
      if (!machineCode) return { outcome: 'other', summary: 'The output is not machine code.', compiled };
      const options = { budget: trialBudget, known: wrong, plan: machineCode.ir === first.ir ? plan : undefined };
      const verdict = await memo([output, machineCode.ir], async () =>
        verdictOf(await checkMachineCode(machineCode, options, session)),
      );
      return { ...verdict, compiled };
    },
  };
}
