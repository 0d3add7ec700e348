// Recognises verifier code, which reports a fault and does not cause it.
import type { SourceFunction } from '../../../toolchain/coverage/types';
import type { Observations } from '../observations';

const isVerifier = ({ name }: SourceFunction, { checksInput }: Observations) => !checksInput && /verif/i.test(name);

/** When the check began that ended the compiler. Undefined for any other failure. */
export function failedCheckTime(observations: Observations): number | undefined {
  const { kind, stacks, locations, timing } = observations;
  const frames = (kind === 'crash' && stacks?.[0]) || [];
  const outermost = frames.findLastIndex((block) => isVerifier(locations[block]!.function, observations));
  if (outermost < 0) return undefined;
  const caller = frames[outermost + 1];
  return (caller === undefined ? timing?.first[frames[outermost]!] : timing?.last[caller]) ?? Infinity;
}

/**
 * Whether a block only sets up the compile, or finds the damage or reports it. Such code is rare and needed for the
 * failure, yet innocent.
 */
export function onlyChecks(observations: Observations): (block: number) => boolean {
  const { locations, timing, kind, stacks, firstPassTime = 0 } = observations;
  const since = failedCheckTime(observations) ?? Infinity;
  const crashing = new Set(stacks?.[0]?.map((block) => locations[block]!.function));
  const isPrinter = (owner: SourceFunction) =>
    kind === 'crash' && /(^|::)(print|dump)/.test(owner.name) && !crashing.has(owner);
  const checks = new Set(
    [...new Set(locations.map((it) => it.function))].filter((it) => isVerifier(it, observations) || isPrinter(it)),
  );
  return (block) =>
    checks.has(locations[block]!.function) ||
    (timing?.first[block] ?? 0) > since ||
    (timing?.last[block] ?? Infinity) < firstPassTime;
}
