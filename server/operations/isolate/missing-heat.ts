// Says what code gets no heat though it may be at fault, and how to instrument it.
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { FoundSteps } from '../../analysis/search/find-steps';
import { isMeasurable } from '../../analysis/stages/types';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { MissingCode, Step } from '../../base/protocol/report';

export function missingHeat(
  { toolchain, compiled }: Reproduction,
  { trials: { stage }, focus }: FoundSteps,
  causal: readonly Step[],
): { diagnostics: Diagnostic[]; code?: MissingCode } {
  if (!isMeasurable(stage)) return { diagnostics: [] };
  if (!stage.prepareOptions) return { diagnostics: stage.probe ? [] : [diagnostic('cannot-be-instrumented')] };
  const { passes = [], code: needed } =
    stage.unmeasured?.([...causal.map(({ id }) => id), ...focus.guilty], compiled.process.stderr) ?? {};
  const listed = (it?: MissingCode) => (it ? [...it.libraries, ...it.backend] : []);
  // A pass is often misled by what it calls, and nobody chose to leave that out.
  const code = listed(needed).length === 0 && toolchain.onDemand ? stage.sharedCode?.() : needed;
  const lacking = listed(code);
  const adding = Object.entries<string[]>(code ? { libraries: code.libraries, backend: code.backend } : {}).flatMap(
    ([option, names]) => (names.length > 0 ? [`--${option}`, names.join()] : []),
  );
  const remedy = lacking.length > 0 ? { options: adding, extending: toolchain.id } : { options: stage.prepareOptions };
  const note = !stage.probe
    ? diagnostic('not-instrumented', { toolchain: toolchain.id, hasAssertions: stage.assertions, ...remedy })
    : passes.length > 0
      ? diagnostic('passes-not-instrumented', { passes: [...new Set(passes)], ...remedy })
      : lacking.length > 0 && diagnostic('code-not-instrumented', { lacking, ...remedy });
  return { diagnostics: note ? [note] : [], code: lacking.length > 0 ? code : undefined };
}
