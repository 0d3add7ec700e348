import type { Command } from '../../process/runner';
import type { StepDiff } from '../../protocol/operations';
import { firstFailing } from '../../search/first-failing';
import type { Toolchain } from '../../toolchain/types';
import type { Compiled, Focus, Oracle, Pruned, Subject, Variant } from '../types';
import { isInstructionSelection, listCodegenSteps, type CodegenStep } from './codegen-steps';
import { countersFor, eventLimitFlags, hasCounterRanges, passRunCounter, passRuns } from './counters';
import { runningPass } from './crash';
import { irWitnesses } from '../../ir/edits';
import { definesMain, hostArchitecture, linkAssembly, tripleOf } from './link';
import { asComment } from './opt-subject';
import { targetTests } from './regression-tests';
import { backEndLayer, backEndMutators } from './source-layout';
import { LlvmTool, withoutFileNames, type Context } from './tools';

export interface LlcSetup extends Context {
  llc: LlvmTool;
  flags: string[];
  linkFlags: string[];
  /** Flags with which `llc` translates correctly. */
  referenceFlags: string[];
  allSteps: CodegenStep[];
}

export async function setUpLlc(setup: Omit<LlcSetup, 'allSteps'>, ir: string, firstId: number): Promise<LlcSetup> {
  const triple = /^target triple = .*/m.exec(ir)?.[0] ?? '';
  const empty = setup.session.scratch.store(`${triple}\ndefine void @empty() {\n  ret void\n}\n`, '.ll');
  return { ...setup, allSteps: await listCodegenSteps(setup.llc, setup.flags, empty, firstId) };
}

/** IR under `llc`. Only passes with a flag of their own can be left out. */
export class LlcSubject implements Subject {
  readonly outputExtension = '.s';
  readonly howToInstrument = 'faultline prepare --backend';
  readonly mutators = backEndMutators;
  readonly layer = backEndLayer;
  readonly witnesses = irWitnesses;
  readonly probe: Subject['probe'];
  readonly assertions: boolean;
  readonly program: Subject['program'];
  private counterRanges = true;

  constructor(
    readonly setup: LlcSetup,
    readonly input: string,
    readonly steps: readonly CodegenStep[] = setup.allSteps,
    private readonly guilty?: CodegenStep,
  ) {
    const { llc, linkFlags, referenceFlags } = setup;
    this.probe = llc.probe;
    this.assertions = llc.tool.assertions;
    const link = (assembly: string) => linkAssembly(assembly, [...linkFlags, ...placement(setup.flags)], setup);
    const reference = async (input?: string) => {
      const { output } = await llc.run(llc.command([...referenceFlags, this.inputPath({ input }), '-o', '-']));
      return output === undefined
        ? undefined
        : linkAssembly(output, [...linkFlags, ...placement(referenceFlags)], setup);
    };
    if (definesMain(input)) this.program = { link, reference };
  }

  async withToolchain(toolchain: Toolchain): Promise<Subject> {
    const llc = await LlvmTool.open('llc', { ...this.setup, toolchain });
    return new LlcSubject({ ...this.setup, toolchain, llc }, this.input, this.steps, this.guilty);
  }

  command(variant: Variant): Command {
    const { llc, flags, allSteps } = this.setup;
    const running = new Set(variant.steps ?? this.steps.map(({ id }) => id));
    const skipping = allSteps.flatMap(({ id, skipFlag }) => (skipFlag && !running.has(id) ? [skipFlag] : []));
    const extra = [...(variant.extraArgs ?? []), ...eventLimitFlags(variant.eventLimit, this.counterRanges)];
    return llc.command([...flags, ...skipping, ...extra, this.inputPath(variant), '-o', '-'], variant.timeoutSeconds);
  }

  async compile(variant: Variant): Promise<Compiled> {
    return withoutFileNames(await this.setup.llc.run(this.command(variant), variant), this.inputPath(variant));
  }

  async stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    const { name, nesting } = this.steps.find(({ id }) => id === step)!;
    const dump = async (when: string) => {
      const compiled = await this.compile({ steps: [...steps, step], extraArgs: [`-print-${when}=${name}`] });
      const dumps = compiled.process.stderr.replace(/^(PLEASE submit|LLVM ERROR|\S+: .*Assertion `)[^]*/m, '');
      return dumps.includes('IR Dump') ? dumps.replace(/IR Dump (Before|After) /g, '') : asComment(compiled);
    };
    const [before, after] = await Promise.all([dump('before'), dump('after')]);
    return { before, after, extension: nesting.includes('function') ? '.ll' : '.mir' };
  }

  async focus({ kept, causal }: Pruned, oracle: Oracle): Promise<Focus> {
    const remaining = this.steps.filter(({ id, required }) => required || kept.includes(id));
    const narrowed = new LlcSubject(this.setup, this.input, remaining);
    const blamed = await narrowed.blamedPass(oracle);
    const guilty =
      remaining.find(({ description }) => description === blamed) ??
      remaining.findLast(({ id }) => causal.includes(id)) ??
      remaining.find(isInstructionSelection);
    const subject = new LlcSubject(this.setup, this.input, remaining, guilty);
    return { guilty: guilty ? [guilty.id] : [], firstShownAt: guilty?.id, subject, oracle };
  }

  async counters() {
    const { llc } = this.setup;
    this.counterRanges = await hasCounterRanges(llc);
    const { guilty } = this;
    const name = guilty && (isInstructionSelection(guilty) ? 'isel' : guilty.name);
    return countersFor(llc, name ? [name] : [], (await this.passRuns()).length);
  }

  regressionTests() {
    const { llc, flags, toolchain } = this.setup;
    const architecture = tripleOf(this.input, flags)?.split('-')[0] ?? hostArchitecture();
    return toolchain.sourceRoot ? targetTests(architecture, llc, toolchain.sourceRoot) : undefined;
  }

  /** Even at -O0 the DAG combiner runs, so only a compile without it shows what the IR alone means. */
  async passesWithoutCombining(oracle: Oracle): Promise<boolean> {
    const { llc, referenceFlags } = this.setup;
    if (!llc.tool.assertions) return false;
    const off = eventLimitFlags({ counter: 'dagcombine', count: 0 }, await hasCounterRanges(llc));
    const plainest = new LlcSubject({ ...this.setup, flags: [...referenceFlags, ...off] }, this.input);
    return (await oracle.trial(plainest, {})).outcome === 'pass';
  }

  /** The pass that crashes, or the first whose optimisations bring the failure. */
  private async blamedPass(oracle: Oracle): Promise<string | undefined> {
    if (oracle.failure.kind === 'crash') return runningPass((await this.compile({})).process.stderr);
    const fails = async (count: number) =>
      (await oracle.trial(this, { eventLimit: { counter: passRunCounter, count } })).outcome === 'fail';
    const runs = await this.passRuns();
    return runs.length === 0 || (await fails(0)) ? undefined : runs[(await firstFailing(runs.length, fails)) - 1];
  }

  private async passRuns(): Promise<string[]> {
    return passRuns(await this.compile({ eventLimit: { counter: passRunCounter, count: -1 } }));
  }

  private inputPath({ input = this.input }: Variant): string {
    return this.setup.session.scratch.store(input, '.ll');
  }
}

/** `llc` makes position-dependent code unless told otherwise, and clang links the other kind. */
function placement(flags: readonly string[]): string[] {
  return /relocation-model[= ]pic/.test(flags.join(' ')) ? [] : ['-no-pie'];
}
