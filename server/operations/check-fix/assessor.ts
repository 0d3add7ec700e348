// Says what the edited compiler makes of one input.
import { otherFailure, type Judge } from '../../analysis/judges/judge';
import { verdictOf } from '../../analysis/judges/machine-code';
import { checkMachineCode } from '../../analysis/judges/machine-code/check';
import { refinementChecker, seesAcrossFunctions } from '../../analysis/judges/refinement';
import { asSentence } from '../../analysis/judges/refinement/checker';
import type { Session } from '../../analysis/session';
import type { Compiled, Stage, Variant } from '../../analysis/stages/types';
import type { Status } from '../../base/protocol/operations';

export interface Assessment {
  status: Status;
  summary: string;
}

export const isBad = ({ status }: Pick<Assessment, 'status'>) => status !== 'right' && status !== 'unjudged';

/** An edit that hangs on one input tends to hang on all, and each takes the whole time limit. */
const mostHangs = 3;
/** The built-in judge's share, for each second that Alive2 is given. */
const stepsForEachSecond = 20_000;

const statuses = { fail: 'wrong', pass: 'right', other: 'unjudged' } as const;

const unjudged = (why: string) => ({ status: 'unjudged' as const, summary: `It compiles, and ${why}.` });

export function withoutOutput(compiled: Compiled): Assessment {
  const status = compiled.crash ? 'crashes' : compiled.process.stopped ? 'hangs' : 'refused';
  return { status, summary: otherFailure(compiled).summary };
}

/** Says what the edited compiler makes of an input, whatever kind of failure was there before. */
export class Assessor {
  private hangs = 0;

  constructor(
    /** One stage, with the tools from before the edit and with those after. */
    readonly before: Stage,
    readonly after: Stage,
    private readonly session: Session,
    /** For an edit that corrects the verifier. */
    private readonly trustsNewVerifier = false,
  ) {}

  get hangsOften(): boolean {
    return this.hangs >= mostHangs;
  }

  /** Without a judge of wrong code, the output is checked for what any output has to be. */
  async trial(variant: Variant, judge?: Judge): Promise<Assessment & { output?: string }> {
    const patient = { ...variant, timeoutSeconds: this.session.timeoutSeconds };
    const tried = judge?.judgesOutput ? await judge.trial(this.after, patient) : undefined;
    const compiled = tried?.compiled ?? (await this.after.compile(patient));
    const { output } = compiled;
    if (!tried || output === undefined) return { ...(await this.assess(compiled)), output };
    const status = statuses[tried.outcome];
    return { ...((await this.invalidity(output)) ?? { status, summary: tried.summary }), output };
  }

  async assess(compiled: Compiled, seconds = this.session.timeoutSeconds): Promise<Assessment> {
    const { output, process } = compiled;
    if (process.stopped === 'time') this.hangs++;
    if (output === undefined) return withoutOutput(compiled);
    return (await this.invalidity(output)) ?? this.correctness(compiled, seconds);
  }

  /** Of a compile that gave an output. */
  async correctness({ output, variant, machineCode }: Compiled, seconds: number): Promise<Assessment> {
    if (!machineCode) return this.refinement(variant.input ?? this.before.input, output!, seconds);
    const { outcome, summary } = verdictOf(
      await checkMachineCode(machineCode, { budget: stepsForEachSecond * seconds }, this.session),
    );
    return { status: statuses[outcome], summary };
  }

  async refinement(input: string, output: string, seconds: number): Promise<Assessment> {
    if (this.before.diagnoses) return { status: 'unjudged', summary: 'The compiler finishes. Read what it prints.' };
    if (!this.before.refinable) return unjudged('only IR can be judged without running it');
    const untouched = (await this.before.compile({ input, steps: [] })).output;
    if (untouched === output) return { status: 'right', summary: 'The IR is left unchanged.' };
    return this.refines(untouched ?? input, output, seconds);
  }

  /** For an input as the compiler prints it. */
  async refines(input: string, output: string, seconds: number): Promise<Assessment> {
    // Alive2 takes a change across functions for wrong.
    const isAcross =
      seesAcrossFunctions(this.before) || this.before.steps.some(({ nesting }) => nesting.includes('cgscc'));
    const checker = refinementChecker(this.session, isAcross ? 'builtin' : undefined);
    const options = { scope: isAcross ? 'external' : 'all', budget: stepsForEachSecond * seconds } as const;
    const found = await checker.check(input, output, seconds, { ...options, rules: this.before.rules });
    if (found.result === 'unknown') return unjudged(found.why);
    if (found.result === 'correct') return { status: 'right', summary: asSentence(found.why) };
    return { status: 'wrong', summary: found.summary };
  }

  /** The verifier from before the edit has the say, as the edit or a flag may have silenced the new one. */
  private async invalidity(output: string): Promise<Assessment | undefined> {
    if (!this.before.refinable || this.trustsNewVerifier) return undefined;
    const { output: read, process } = await this.before.compile({
      input: output,
      steps: [],
      extraArgs: ['-passes=verify'],
    });
    if (read !== undefined || process.stopped) return undefined;
    const complaint = process.stderr.split('\n')[0]!.replace(/^.*error: /, '');
    return { status: 'invalid', summary: `The IR is left invalid: ${complaint}` };
  }
}
