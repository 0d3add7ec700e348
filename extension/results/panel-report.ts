// Turns a report into what the timeline panel shows.
import type { Explanation } from '../../server/base/protocol/explanation';
import type { NextStep, PanelFunction, PanelReport, PanelStory } from '../../server/base/protocol/panel';
import type { Report } from '../../server/base/protocol/report';
import { sourceLines } from '../../server/base/text/explanation-text';
import { commandLine, confidenceSentence, guiltyPasses, isFlat, reportNotes } from '../../server/base/text/report-text';
import type { Result } from './active-result';
import { nearest } from './line-map';
import type { OpenSource } from './open-sources';
import { changesOf, placesIn } from './places';
import { Ranking } from './ranking';
import type { SourceRoot } from './source-root';
import { codeOf, renumbered } from './wording';

const [functionsShown, linesShown, changesShown, branchesShown] = [3, 2, 3, 3];

type SourceAt = (path: string) => Promise<OpenSource | undefined>;
type HeatView = Pick<PanelReport, 'heatStep' | 'heatOff'>;

/** Leaves out the thousands of spans that the panel would never show. */
export async function panelReport(result: Result, heat: HeatView, sourceAt: SourceAt): Promise<PanelReport> {
  const { id, status, report, roots } = result;
  const classes = await passClasses(roots[0]);
  const story = report.explanation && storyOf(report.explanation);
  const causal = report.steps.filter((step) => step.causal);
  const functions = await bestFunctions(report, undefined, sourceAt);
  const stepFunctions: PanelReport['stepFunctions'] = {};
  // One causal step has the same suspects as the whole report.
  for (const step of causal.length > 1 ? causal : []) {
    stepFunctions[step.id] = await bestFunctions(report, step.id, sourceAt);
  }
  const ranked = [functions, ...Object.values(stepFunctions)].flat().flatMap((each) => [each, ...each.lines]);
  const { missingCode } = report;
  const isStock = status === 'finished' && report.toolchain.libraries.length === 0;
  const sentence = status === 'running' ? undefined : confidenceSentence(report);
  return {
    id,
    status,
    name: report.reproducer.name,
    command: commandLine(report.command),
    toolchain: report.toolchain.id,
    stats: report.stats,
    failure: report.failure,
    guilty: guiltyPasses(report),
    story,
    steps: report.steps.map((step) => ({ ...step, className: classes.get(step.name) })),
    functions,
    confidence: sentence ? { sentence, isFlat: isFlat(report) } : undefined,
    stepFunctions,
    moved: await movedLines([...ranked, ...placesIn(report, story?.changes)], sourceAt),
    ...reportNotes(report, 'editor'),
    missing: isStock ? 'toolchain' : report.spans.length > 0 && roots.length === 0 ? 'source' : undefined,
    uninstrumented:
      missingCode && status === 'finished' ? [...missingCode.libraries, ...missingCode.backend] : undefined,
    check: result.check && { summary: result.check.result.summary, isOutdated: result.check.isOutdated },
    next: await nextStepOf(result, functions, sourceAt),
    ...heat,
  };
}

/** Isolate, read, check the fix, write the test, describe it. */
async function nextStepOf(
  { status, report, check }: Result,
  best: PanelFunction[],
  sourceAt: SourceAt,
): Promise<NextStep> {
  if (status === 'running') return 'cancel';
  if (check?.result.fixed && !check.isOutdated)
    return check.test || report.toolchain.family !== 'llvm' ? 'describeFix' : 'writeRegressionTest';
  const sources = await Promise.all(best.map(({ path }) => sourceAt(path)));
  if (check || sources.some((source) => source?.drift === 'edited')) return 'checkFix';
  return best.length > 0 ? 'pickSuspect' : 'reduce';
}

function storyOf(explanation: Explanation): PanelStory {
  const { story, changes, values, branches = [] } = explanation;
  const all = changesOf(explanation);
  const wrong = all.filter((change) => change.wrong);
  return {
    sentence: story,
    inSource: explanation.source && sourceLines(explanation.source),
    inputs: values?.inputs ?? [],
    changes: (wrong.length > 0 || all.length > changesShown ? wrong : all).slice(0, changesShown),
    patterns: explanation.patterns,
    findings: explanation.findings,
    transforms: (explanation.transforms ?? []).map(({ path, line, function: name, after }) => ({
      path,
      line,
      function: name,
      isUnfinished: after === undefined,
    })),
    changeCount: changes.length,
    branches: branches.slice(0, branchesShown),
  };
}

async function bestFunctions(report: Report, step: number | undefined, sourceAt: SourceAt): Promise<PanelFunction[]> {
  const ranking = new Ranking(report, { step, amount: 0 });
  const best = ranking.functions.slice(0, functionsShown).map(async (item): Promise<PanelFunction> => {
    const { rank, name, path } = item;
    const source = await sourceAt(path);
    const now = (line: number) => nearest(source?.now, line);
    const lines = ranking
      .spansOf(item)
      .slice(0, linesShown)
      .map(({ rank, line, condition, reasons }) => ({
        rank,
        path,
        line,
        code: codeOf({ line, condition }, source),
        reasons: renumbered(reasons, path, now),
      }));
    return { rank, name, path, line: lines[0]?.line ?? item.line, lines };
  });
  return Promise.all(best);
}

async function movedLines(places: { path: string; line: number }[], sourceAt: SourceAt) {
  const moved: PanelReport['moved'] = {};
  for (const wanted of new Set(places.map(({ path }) => path))) {
    const source = await sourceAt(wanted);
    for (const { path, line } of places) {
      const now = path === wanted && source ? nearest(source.now, line) : undefined;
      if (now !== undefined && now !== line) moved[`${path}:${line}`] = now;
    }
  }
  return moved;
}

// LOOP_PASS("indvars", IndVarSimplifyPass())     FUNCTION_PASS_WITH_PARAMS("gvn", "GVNPass", …
const registered = /_PASS(?:_WITH_PARAMS)?\(\s*"([\w-]+)",\s*"?(\w+)/g;

/** The C++ class of each of LLVM's passes, by the pass's name, as this checkout registers them. */
async function passClasses(root: SourceRoot | undefined): Promise<Map<string, string>> {
  const registry = (await root?.read('llvm/lib/Passes/PassRegistry.def'))?.toString() ?? '';
  return new Map([...registry.matchAll(registered)].map(([, name, className]) => [name!, className!]));
}
