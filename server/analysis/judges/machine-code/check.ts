// Runs the functions of some machine code, and compares them with the interpreter.
import { setImmediate } from 'node:timers/promises';
import { diagnostic, type Diagnostic } from '../../../base/diagnostics';
import { definitionsOf } from '../../../ir/functions';
import { Calls, type Call, type Mismatch } from '../../../ir/interpreter';
import { isInternal, type Global, type IrFunction } from '../../../ir/model';
import type { Session } from '../../session';
import { type MachineCode, notJudged, type Translation } from '../../stages/machine-code';
import { mayRunPrograms } from '../program/run';
import { readOutcome, scriptOf, type Planned } from './script';

export type WrongCall = Planned & Mismatch & { callee: IrFunction };

export type Checked =
  | { result: 'wrong'; wrong: WrongCall; summary: string; plan: Plan }
  /** This is no proof. `gap` is about the functions that were left out. */
  | { result: 'nothing found'; calls: number; functions: number; gap?: Diagnostic }
  | { result: 'no verdict'; why: Diagnostic };

/** The calls to make of one module's functions. */
export interface Plan {
  source: Calls;
  functions: IrFunction[];
  calls: (Planned & { callee: IrFunction })[];
  gap?: Diagnostic;
}

export interface CheckOptions {
  /** In steps of the interpreter. */
  budget: number;
  /** Its input is tried first. */
  known?: WrongCall;
  /** Made for the same IR. */
  plan?: Plan;
}

const leastShare = 3000;
const mostInputsTold = 6;

export async function checkMachineCode(code: MachineCode, options: CheckOptions, session: Session): Promise<Checked> {
  const noVerdict = (why: Diagnostic) => ({ result: 'no verdict', why }) as const;
  if (!mayRunPrograms(session)) return noVerdict(diagnostic('programs-not-allowed'));
  const translation = await code.open();
  if ('code' in translation) return noVerdict(translation);
  const plan = options.plan ?? (await planFor(code.ir, translation, options));
  const { source, functions, calls, gap } = plan;
  if (calls.length === 0) return noVerdict(gap ?? notJudged('a module with no function that others can call'));

  const { module } = source.program;
  const names = new Set(calls.flatMap(({ call }) => call.regions.map(({ object }) => object.name)));
  const globals = [...names].flatMap((name): Global | [] => module.globals.get(name) ?? []);
  const harness = await translation.link(module, functions, globals);
  if ('code' in harness) return noVerdict(harness);
  const run = async (planned: Plan['calls']) => {
    const ran = await harness.run(
      scriptOf(planned, globals),
      Math.min(session.timeoutSeconds, 1 + planned.length / 2000),
    );
    return 'code' in ran ? { doubt: ran, compared: 0 } : { ...readOutcome(planned, ran.process), doubt: ran.doubt };
  };
  try {
    const found = { result: 'nothing found' as const, calls: 0, functions: 0, gap };
    // Each function has its own process, so that one cannot spoil the state of the next.
    for (const callee of functions) {
      const all = await run(calls.filter((planned) => planned.callee === callee));
      const suspect = 'wrong' in all ? all.wrong : 'stuck' in all ? all.stuck : undefined;
      const alone = suspect && !all.doubt && (options.plan && !('stuck' in all) ? all : await run([suspect]));
      if (alone && 'wrong' in alone && alone.wrong)
        return { result: 'wrong', wrong: alone.wrong, summary: summaryOf(alone.wrong), plan };
      if (suspect || !all.compared)
        found.gap = all.doubt ?? notJudged('a function whose runs do not repeat, or whose memory cannot be mapped');
      else [found.calls, found.functions] = [found.calls + all.compared, found.functions + 1];
    }
    return found.functions > 0 ? found : noVerdict(found.gap!);
  } finally {
    harness.close();
  }
}

async function planFor(ir: string, { rules, dataLayout }: Translation, { budget, known }: CheckOptions): Promise<Plan> {
  const source = new Calls(ir, rules, dataLayout);
  const { module } = source.program;
  const plan: Plan = { source, functions: [], calls: [] };
  if (module.globals.has('@llvm.global_ctors')) return { ...plan, gap: notJudged('global constructors') };
  // The harness has no C library to set up the thread's storage, and has its own `main`.
  if ([...module.globals.values()].some(({ attributes }) => attributes.has('thread_local')))
    return { ...plan, gap: notJudged('thread-local variables') };
  const visible = definitionsOf(module).filter(
    (it) => !isInternal(it) && it.linkage !== 'available_externally' && it.name !== '@main',
  );
  const ordered = visible.toSorted(
    (a, b) => Number(b.name === known?.callee.name) - Number(a.name === known?.callee.name),
  );
  const share = Math.max(leastShare, budget / Math.max(1, ordered.length / 2));
  for (const [place, callee] of ordered.entries()) {
    if (place * share > 4 * budget) return { ...plan, gap: notJudged(`more than ${place} functions`) };
    // Processes that have ended are served before the thread is taken.
    await setImmediate();
    const obstacle = obstacleIn(callee);
    const { calls, gap } = obstacle
      ? { calls: [] as Call[], gap: obstacle }
      : source.of(callee, share, known ? [known.call.input] : []);
    if (calls.length === 0) plan.gap ??= notJudged(`${gap}, in ${callee.name}`);
    const index = calls.length > 0 ? plan.functions.push(callee) - 1 : -1;
    for (const call of calls) plan.calls.push({ index, call, callee });
  }
  return plan;
}

/** What keeps an ordinary caller from calling it. */
function obstacleIn({ name, variadic, convention, attributes, parameters, result }: IrFunction): string | undefined {
  if (variadic || /^@\d+$/.test(name)) return 'a function that is variadic or has no name';
  if (/intr|ghc|hipe|anyreg|^cc ?\d/.test(convention)) return `the calling convention ${convention}`;
  if ([result, ...parameters.map(({ type }) => type)].some(({ text }) => text.includes('addrspace')))
    return 'another address space';
  const names = [attributes, ...parameters.map((it) => it.attributes)].flatMap((it) => [...it.keys()]);
  const special = names.find((it) =>
    /^(naked|interrupt|aarch64_\w+|split-stack|safestack|shadowcallstack|inalloca|preallocated|swifterror|byref)$/.test(
      it,
    ),
  );
  return special && `the attribute ${special}`;
}

function summaryOf({ callee, problem, call }: WrongCall): string {
  const { inputs } = call.told();
  const told = inputs.slice(0, mostInputsTold).map(({ name, value }) => `${name} = ${value}`);
  const when = told.length > 0 ? ` when ${told.join(', ')}${inputs.length > told.length ? ', …' : ''}` : '';
  return `The machine code of ${callee.name} ${problem}${when}.`;
}
