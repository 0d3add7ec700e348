import { isMeasurable } from '../../analysis/stages/types';
import type { FoundSteps } from '../../analysis/search/find-steps';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { MissingCode } from '../../base/protocol/report';
import type { Session } from '../../analysis/session';
import type { ReportDraft } from './report-draft';

/** Says what code gets no heat though it may be at fault, and names the command that instruments it. */
export function noteMissingHeat(
  { toolchain, compiled }: Reproduction,
  { trials: { stage }, focus }: FoundSteps,
  draft: ReportDraft,
  { notes }: Session,
): void {
  if (!isMeasurable(stage)) return;
  const causal = [...draft.causalSteps().map(({ id }) => id), ...focus.guilty];
  const { passes = [], code } = stage.unmeasured?.(causal, compiled.process.stderr) ?? {};
  const lacking = code ? [...code.libraries, ...code.backend] : [];
  const canAdd = code && lacking.length > 0;
  const command = canAdd ? commandThatAdds(code, toolchain.id) : stage.howToInstrument;
  if (canAdd) draft.setMissingCode(code);

  if (!stage.probe) {
    const assertions = stage.assertions ? '' : ' It has no assertions either, and many crashes show only with them.';
    notes.add(
      `The compiler that runs these steps is not instrumented in ${toolchain.id}, so there is no heat.${assertions} \`${command}\` builds one that has both.`,
    );
  } else if (passes.length > 0) {
    notes.add(
      `These causal passes lie in code that is not instrumented, and get no heat: ${[...new Set(passes)].join(', ')}. \`${command}\` adds the missing libraries.`,
    );
  } else if (canAdd) {
    notes.add(
      `The fault may lie in code that is not instrumented, and gets no heat: ${lacking.join(', ')}. \`${command}\` adds it.`,
    );
  }
}

function commandThatAdds({ libraries, backend }: MissingCode, toolchain: string): string {
  const options = Object.entries({ libraries, backend }).filter(([, names]) => names.length > 0);
  return `faultline prepare ${options.map(([option, names]) => `--${option} ${names.join()}`).join(' ')} --toolchain ${toolchain}`;
}
