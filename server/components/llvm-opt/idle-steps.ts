// Finds the passes of a pipeline that change nothing.
import type { StepInfo } from '../../analysis/stages/types';
import type { PipelineNode } from '../llvm/pipeline';

// Under -debug-pass-manager, opt names each pass by its class, which does not tell two instances apart. So passes that
// do nothing spell out each step's place before it, in binary. One of them also caches an analysis that no pass preserves,
// and its invalidation shows that the step changed the IR.

const unitsOfManagers: Record<string, string> = {
  cgscc: 'cgscc',
  function: 'function',
  loop: 'loop',
  'loop-mssa': 'loop',
};

const unitOf = ({ nesting }: StepInfo) => nesting.flatMap((name) => unitsOfManagers[name] ?? []).at(-1) ?? 'module';

/** With a leading 1, which caches the analysis. */
const bitsOf = (at: number, steps: readonly StepInfo[]) => (2 ** steps.length.toString(2).length + at).toString(2);

/** The pipeline of these steps, with each one's place spelt out before it. */
export function withMarkers(pipeline: PipelineNode[], steps: readonly StepInfo[]): PipelineNode[] {
  let position = 0;
  const mark = (nodes: PipelineNode[]): PipelineNode[] =>
    nodes.flatMap((node) => {
      if (node.children) return { ...node, children: mark(node.children) };
      const step = steps[position]!;
      const [zero, one] = [`no-op-${unitOf(step)}`, `require<no-op-${unitOf(step)}>`];
      return [...[...bitsOf(position++, steps)].map((bit) => ({ text: bit === '1' ? one : zero })), node];
    });
  return mark(pipeline);
}

// Running pass: RequireAnalysisPass<llvm::NoOpLoopAnalysis, llvm::Loop, …> on loop %for.body in function f
// Skipping pass: NoOpFunctionPass on f
// Invalidating analysis: NoOpFunctionAnalysis on f
// Clearing all analysis results for: <possibly invalidated loop>
const traceLine =
  /^(?:(?:Running|Skipping) pass: (RequireAnalysisPass<[^,]*?)?NoOp|Invalidating analysis: NoOp(\w+)Analysis|Clearing all)/gm;

/** The steps that changed nothing in a run of `withMarkers`, or were never reached. */
export function idleStepsIn(trace: string, steps: readonly StepInfo[]): number[] {
  const width = bitsOf(0, steps).length;
  const active = new Set<StepInfo | undefined>();
  let running: StepInfo | undefined;
  let bits = '';
  for (const [line, one, invalidated] of trace.matchAll(traceLine)) {
    if (line.includes(' pass: ')) bits += one ? '1' : '0';
    // A change also invalidates the analyses of the units around it, when their pass managers end.
    else if (!invalidated || (running && invalidated.toLowerCase() === unitOf(running))) active.add(running);
    if (bits.length === width) [running, bits] = [steps[parseInt(bits.slice(1), 2)], ''];
  }
  if (!running) return [];
  // The last one may have crashed or hung.
  active.add(running);
  return steps.filter((step) => !active.has(step) && !/^(require|invalidate)</.test(step.name)).map(({ id }) => id);
}
