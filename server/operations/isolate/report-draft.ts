// Builds the report, and publishes each change to it.
import { placedInSource } from '../../analysis/explain/spans';
import type { Verdict } from '../../analysis/judges/judge';
import type { Ranking } from '../../analysis/ranking/types';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { isSuspicion } from '../../analysis/rule-out/doubt';
import type { Focus } from '../../analysis/search/focus';
import type { Decision } from '../../analysis/search/step-search';
import type { StepTrials } from '../../analysis/search/step-trials';
import type { Session } from '../../analysis/session';
import { isCode, withNotes, type Diagnostic } from '../../base/diagnostics';
import type { Confidence } from '../../base/protocol/confidence';
import type { Explanation } from '../../base/protocol/explanation';
import { withHeatLines } from '../../base/protocol/migration';
import { schemaVersion, type Failure, type MissingCode, type Report, type Step } from '../../base/protocol/report';
import type { SourceReader } from '../../toolchain/coverage/source-text';
import type { CodeMap, StackFrame } from '../../toolchain/coverage/types';

const longestStack = 40;

/** The report as it grows. Each change is published, so that the editor can show it at once. */
export class ReportDraft {
  private readonly report: Report;
  private readonly session: Session;
  private readonly diagnostics: Diagnostic[];

  constructor(
    { toolchain, chain, judge, session, diagnostics }: Reproduction,
    given: Pick<Report, 'ranker' | 'seed' | 'reproducer' | 'command' | 'case'>,
    private readonly startedAt: number,
  ) {
    this.session = session;
    this.diagnostics = [...diagnostics];
    const { id, family, version, libraries, sourceRoot, commit } = toolchain;
    this.report = {
      schemaVersion,
      createdAt: new Date().toISOString(),
      complete: false,
      ...given,
      toolchain: { id, family, version, libraries, sourceRoot, commit },
      failure: judge.failure,
      steps: chain.whole.steps.map(({ id, name, text, nesting }) => ({
        id,
        name,
        text,
        nesting,
        role: 'pending',
        causal: false,
      })),
      files: [],
      functions: [],
      spans: [],
      sourceHashes: {},
      warnings: [],
      notes: [],
      diagnostics: [],
      stats: { compilerRuns: 0, seconds: 0 },
    };
    this.publish();
  }

  setStage({ stage }: StepTrials): void {
    const inStage = new Map(stage.steps.map((step) => [step.id, step]));
    const firstId = stage.steps[0]?.id ?? Infinity;
    this.changeSteps(({ id }) => {
      const step = inStage.get(id);
      if (step)
        return step.required ? { role: 'kept', without: { outcome: 'other', summary: 'It cannot be left out.' } } : {};
      // Earlier stages made the input of this one.
      if (id < firstId) return { role: 'kept' };
      return { role: 'pruned', without: { outcome: 'fail', summary: 'The failure is there before this step.' } };
    });
  }

  record({ steps, outcome }: Pick<Decision, 'steps' | 'outcome'>, verdict: Verdict | undefined): void {
    const role = ({ fail: 'pruned', pass: 'preparing', other: 'kept' } as const)[outcome];
    const without = { outcome, summary: verdict?.summary ?? '' };
    this.changeSteps(({ id }) => (steps.includes(id) ? { role, causal: outcome === 'pass', without } : {}));
  }

  setFocus({ guilty, alsoGuilty = [], firstShownAt, finer = [] }: Focus): void {
    for (const finding of finer) this.record(finding, finding);
    this.report.failure = { ...this.report.failure, firstShownAt };
    this.report.stats.secondsToSteps = this.seconds();
    this.changeSteps(({ id }) => ([...guilty, ...alsoGuilty].includes(id) ? { role: 'guilty', causal: true } : {}));
  }

  add(diagnostics: readonly Diagnostic[], missingCode?: MissingCode): void {
    this.diagnostics.push(...diagnostics);
    if (missingCode) this.report.missingCode = missingCode;
  }

  setEvidence(level: Partial<Failure>): void {
    this.report.failure = { ...this.report.failure, ...level };
  }

  setStack(frames: StackFrame[]): void {
    if (frames.length === 0) return;
    const stack = frames
      .slice(0, longestStack)
      .map(({ function: name, path, line }) => ({ function: name, path, line }));
    this.report.failure = { ...this.report.failure, stack };
  }

  setExplanation(explanation: Explanation, map: CodeMap | undefined): void {
    this.report.explanation = explanation;
    if (map) this.hashSources(map);
    this.publish();
  }

  setRanking({ files, functions, spans }: Ranking, map: CodeMap, read: SourceReader, confidence?: Confidence): void {
    const placed = spans.map((span) => withHeatLines(placedInSource(span, read)));
    Object.assign(this.report, { files, functions, spans: placed, confidence });
    this.hashSources(map);
    this.report.stats.secondsToFirstHeat ??= this.seconds();
    this.publish();
  }

  causalSteps(): Step[] {
    return this.report.steps.filter(({ causal }) => causal);
  }

  finish(): Report {
    return { ...this.snapshot(), complete: true };
  }

  private hashSources(map: CodeMap): void {
    const { files, explanation } = this.report;
    const places = [...(explanation?.changes ?? []), explanation?.handling].flatMap((it) => it?.origin ?? []);
    const found = explanation?.findings?.flatMap((it) => it.places) ?? [];
    const paths = [...files, ...places, ...found, ...(explanation?.transforms ?? [])]
      .map(({ path }) => path)
      .filter((path) => map.sourceHash(path));
    this.report.sourceHashes = Object.fromEntries(paths.map((path) => [path, map.sourceHash(path)!]));
  }

  private changeSteps(change: (step: Step) => Partial<Step>): void {
    this.report.steps = this.report.steps.map((step) => ({ ...step, ...change(step) }));
    this.publish();
  }

  private publish(): void {
    this.session.host.partialReport?.(this.snapshot());
  }

  private snapshot(): Report {
    // A counterexample settles what was only suspected of the program.
    const isSettled = (it: Diagnostic) =>
      this.report.failure.evidence === 'confirmed' && (isSuspicion(it) || isCode(it, 'program-checked'));
    const stats = { ...this.report.stats, ...this.session.stats, seconds: this.seconds() };
    const { diagnostics, notes } = withNotes(this.diagnostics.filter((it) => !isSettled(it)));
    const warnings = notes.filter((_, index) => diagnostics[index]!.severity === 'warning');
    return { ...this.report, warnings, notes, diagnostics, stats };
  }

  private seconds(): number {
    return Math.round(performance.now() - this.startedAt) / 1000;
  }
}
