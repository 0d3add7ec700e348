// Runs C or C++ through clang's front end, for a failure that comes before any pass.
import { isEmpty } from 'lodash-es';
import { basename } from 'node:path';
import type { Judge } from '../../../analysis/judges/judge';
import { Reproduction } from '../../../analysis/reproduce/attempt';
import type { Focus, Pruned } from '../../../analysis/search/focus';
import { withDefinitions } from '../../../analysis/stages/definitions';
import { withSourceName } from '../../../analysis/stages/refusal';
import type { Compiled, Explained, Measurable, Variant } from '../../../analysis/stages/types';
import { unfinished } from '../../../analysis/stages/unfinished';
import type { Command } from '../../../base/process/runner';
import { RegressionTest } from '../../../base/protocol/fixes';
import { Reduction } from '../../../base/protocol/report';
import { StepDiff } from '../../../base/protocol/results';
import { Reproducer } from '../../../input/types';
import { Probe } from '../../../toolchain/coverage/types';
import type { Toolchain } from '../../../toolchain/types';
import { LlvmTool } from '../../llvm/tools';
import { ClangCommand } from '../driver-stage';
import { frontEnd } from './component';
import { activitiesIn, sourceNameOf } from './crash-lines';
import { declarationsIn, neededBy, withoutSpans } from '../../../base/c-declarations';
import { explainCrash } from './explain';
import { minimise } from './minimise';
import { reduceSource } from './reduce';
import { frontEndTests } from './regression-tests';
import { phaseOf, sourceSteps, type SourceStep } from './steps';
import { writeVerifyTest } from './verify-test';

/** Below this many bytes, the search for steps is quick enough on the whole source. */
const longSource = 20_000;
const lastDeclarations = 30;
/** The instrumented front end is not optimised. */
const slowdown = 6;

export class FrontEndStage implements Measurable {
  readonly component = frontEnd;
  readonly prepareOptions = ['--clang'];
  readonly outputExtension = '.txt';
  readonly diagnoses = true;
  readonly assertions: boolean;
  readonly probe?: Probe;

  private constructor(
    readonly clang: ClangCommand,
    readonly tool: LlvmTool,
    readonly input: string,
    readonly steps: readonly SourceStep[],
    /** A run on the user's own source, which has the diagnostics that they see. */
    private readonly first?: Compiled,
  ) {
    this.assertions = tool.tool.assertions;
    this.probe = tool.probe;
  }

  static async open(clang: ClangCommand, firstId: number, first?: Compiled): Promise<FrontEndStage> {
    const input = clang.reproducer.content.toString();
    return new FrontEndStage(
      clang,
      await LlvmTool.measured('clang', clang.context),
      input,
      sourceSteps(input, firstId),
      first,
    );
  }

  /** With its warnings, since the code that finds them can crash too. */
  static commandOf(clang: ClangCommand, tool: LlvmTool, extra: string[], input?: string, seconds?: number): Command {
    const limit = seconds ?? clang.context.session.timeoutSeconds * (tool.probe ? slowdown : 1);
    return tool.command(clang.argumentsFor(['-fno-color-diagnostics', ...extra], input), limit);
  }

  private with(input: string, steps: readonly SourceStep[]): FrontEndStage {
    return new FrontEndStage(this.clang, this.tool, input, steps, this.first);
  }

  /** The source without the declarations that are left out. Another input has no steps of its own. */
  private textOf({ input, steps }: Variant): string {
    const left = this.steps.filter(({ id }) => steps && !steps.includes(id));
    return (
      input ??
      withoutSpans(
        this.input,
        left.flatMap(({ declarations }) => declarations),
      )
    );
  }

  generatesIr({ steps }: Variant = {}): boolean {
    return this.steps.some(({ id, name }) => name === 'generate IR' && (steps?.includes(id) ?? true));
  }

  command(variant: Variant): Command {
    const action = this.generatesIr(variant) ? ['-Xclang', '-disable-llvm-passes', '-emit-llvm'] : ['-fsyntax-only'];
    return FrontEndStage.commandOf(
      this.clang,
      this.tool,
      [...action, ...(variant.extraArgs ?? [])],
      this.textOf(variant),
      variant.timeoutSeconds,
    );
  }

  /** Ordinary errors are an output, as they are the right answer to invalid code. */
  async compile(variant: Variant): Promise<Compiled> {
    // Only the stack tells one segmentation fault from another.
    const run = await this.tool.run(this.command(variant), { ...variant, probe: { ...variant.probe, bare: false } });
    const stderr = withSourceName(run.process.stderr, sourceNameOf(this.clang.reproducer), this.clang.context.session);
    const compiled = { ...run, variant, process: { ...run.process, stderr } };
    if (!run.crash) return { ...compiled, output: run.process.stopped ? undefined : stderr + (run.output ?? '') };
    const site = run.finalStack().find(({ path }) => path?.endsWith('.cpp'))?.function;
    const { sourceRoot } = this.clang.context.toolchain;
    const stack =
      !this.probe && sourceRoot && isEmpty(variant)
        ? withDefinitions(run.crash.stack ?? [], sourceRoot, frontEnd.libraryFolders)
        : run.crash.stack;
    return { ...compiled, crash: { ...run.crash, site, stack } };
  }

  async withToolchain(toolchain: Toolchain): Promise<FrontEndStage> {
    const { reproducer, args, context } = this.clang;
    const clang = await ClangCommand.open(reproducer, args, { ...context, toolchain });
    return new FrontEndStage(clang, await LlvmTool.measured('clang', clang.context), this.input, this.steps);
  }

  /** Empties the declarations that those at the crash do not name. Each keeps its step and its lines. */
  async narrow(judge: Judge): Promise<FrontEndStage> {
    if (this.input.length < longSource || !this.first) return this;
    const all = this.steps.flatMap(({ declarations }) => declarations);
    const places = activitiesIn(this.first.process.stderr).flatMap(({ place }) => place ?? []);
    const { directory } = this.clang.context.session.scratch;
    const at = places.flatMap(
      ({ file, line }) =>
        all.findLast((it) => (it.file ? it.file === file : file.startsWith(directory)) && it.line <= line) ?? [],
    );
    for (const roots of [at, [...at, ...all.slice(-lastDeclarations)]].filter(({ length }) => length > 0)) {
      const needed = neededBy(roots, all);
      const input = withoutSpans(
        this.input,
        all.filter((it) => !needed.has(it)),
      );
      if ((await judge.trial(this, { input })).outcome === 'fail') return this.with(input, this.steps);
    }
    return this;
  }

  async focus({ kept, causal }: Pruned, judge: Judge): Promise<Focus> {
    const isKept = ({ id, required }: SourceStep) => required || kept.includes(id);
    const input = withoutSpans(
      this.input,
      this.steps.filter((step) => !isKept(step)).flatMap(({ declarations }) => declarations),
    );
    const stage = this.with(input, this.steps.filter(isKept));
    const failing = await stage.compile({});
    const stack = this.probe
      ? [...failing.finalStack(), ...(failing.sampled().at(-1)?.frames ?? [])]
      : (failing.crash?.stack ?? []);
    const named = (name: string) => stage.steps.find((step) => step.name === name)?.id;
    const phase = named('generate IR') ?? named(phaseOf(stack)) ?? named('parse and check')!;
    const last = stage.steps.findLast(({ id, declarations }) => declarations.length > 0 && causal.includes(id));
    return { guilty: [last?.id ?? phase], alsoGuilty: [phase], firstShownAt: phase, stage, judge };
  }

  async explain(step: number, focus: Focus): Promise<Explained> {
    return { explanation: await explainCrash(step, focus, this, this.first), diagnostics: [] };
  }

  async reduced(mostTrials: number, stillFails: (input: string) => Promise<boolean>) {
    const input = await minimise(this.input, { stillFails, mostTrials });
    if (input === this.input) return undefined;
    // The last declaration takes the guilty step's place, so that its own code can still be told from the rest.
    const last = this.steps.findLast(({ declarations }) => declarations.length > 0);
    return this.with(
      input,
      this.steps.map((step) => ({ ...step, declarations: step === last ? declarationsIn(input).slice(-1) : [] })),
    );
  }

  reduce(focus: Focus, original: Reproduction): Promise<Reduction> {
    return reduceSource(this, focus.judge, original);
  }

  writeTest(reduction: Reduction, original: Reproducer, after: Toolchain): Promise<RegressionTest> {
    return writeVerifyTest(this, reduction, original, after);
  }

  replay() {
    const { args, reproducer } = this.clang;
    const action = this.generatesIr() ? ['-S', '-emit-llvm', '-o', '-'] : ['-fsyntax-only'];
    const includes = reproducer.directory === undefined ? [] : ['-iquote', reproducer.directory];
    return {
      compiler: 'clang' as const,
      args: [...args, ...includes, ...action],
      input: this.input.replace(/ +$/gm, ''),
      extension: `.${reproducer.language}`,
    };
  }

  /** For a declaration, the source without it and with it. For a phase, the source and what clang prints. */
  async stepDiff(step: number, steps: readonly number[]): Promise<StepDiff> {
    if (this.steps.find(({ id }) => id === step)?.declarations.length) {
      const [before, after] = [steps.filter((id) => id !== step), [...steps, step]].map((steps) =>
        this.textOf({ steps }),
      );
      return { before: before!, after: after!, extension: `.${this.clang.reproducer.language}` };
    }
    const { output, process } = await this.compile({ steps });
    return {
      before: this.textOf({ steps }),
      ...(output === undefined ? unfinished(process) : { after: output }),
      extension: '.txt',
    };
  }

  regressionTests() {
    const { sourceRoot } = this.clang.context.toolchain;
    return sourceRoot ? frontEndTests(this.tool, sourceRoot) : undefined;
  }

  /** The phases call each other, so a stack that is only partly measured would mislead. */
  unmeasured() {
    const { libraries, onDemand, tools } = this.clang.context.toolchain;
    const lacking = frontEnd.libraryFolders
      .map((folder) => `clang${basename(folder)}`)
      .filter((name) => !libraries.includes(name));
    const needed = lacking.filter((name) => name !== 'clangCodeGen' || this.generatesIr());
    return { passes: [], code: { libraries: tools.clang?.instrumentation || onDemand ? needed : [], backend: [] } };
  }
}
