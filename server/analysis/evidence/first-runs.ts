// Measures the failing run, and the run without the guilty steps.
import type { SourceReader } from '../../toolchain/coverage/source-text';
import type { Coverage, SourceFunction, StackFrame } from '../../toolchain/coverage/types';
import type { Focus } from '../search/focus';
import type { Compiled, Measurable } from '../stages/types';

/** Undefined where its coverage is lost. */
export async function measureFailure({ stage, judge }: Focus & { stage: Measurable }, read: SourceReader) {
  const failing = await stage.compile({
    probe: { coverage: true, blockLimit: judge.blockLimit },
  });
  if (!failing.coverage) return undefined;
  // What runs later only prints the error. It is rare and runs last, so it would look guilty.
  const blockLimit = timeOfGivingUp(failing, failing.coverage, (frame) =>
    onlyReports(stage.probe!.map.locate(frame.block ?? -1)?.function, read),
  );
  const upToIt = blockLimit ? await stage.compile({ probe: { coverage: true, blockLimit } }) : undefined;
  return { ...failing, coverage: upToIt?.coverage ?? failing.coverage };
}

/** When the compiler made the call that reports an internal error and exits, if measured code ran after it. */
function timeOfGivingUp(
  failing: Compiled,
  { blocks, timing }: Coverage,
  isReporter: (frame: StackFrame) => boolean,
): number | undefined {
  const isReported = ['assertion', 'invalid-ir'].includes(failing.crash?.cause ?? '') && !failing.process.signal;
  const [innermost, outer] = failing.crash ? failing.finalStack() : [];
  const isFatal = failing.crash?.cause === 'fatal-error' && innermost && isReporter(innermost);
  const caller = (isFatal ? outer : isReported ? innermost : undefined)?.block;
  const time = caller === undefined ? undefined : timing?.last[blocks.indexOf(caller)];
  return time === timing?.end ? undefined : time;
}

/** Such a function has no way out but its fatal error, so the decision was its caller's. */
function onlyReports(owner: SourceFunction | undefined, read: SourceReader): boolean {
  const text =
    (owner &&
      read(owner.path)
        ?.slice(owner.line - 1, owner.endLine)
        .join('\n')) ??
    '';
  return !/\breturn\b/.test(text) && /\n {2}report_?[Ff]atal\w*\([^;]*;\s*\}?\s*$/.test(text);
}

/** Undefined where the guilty steps cannot be left out. */
export async function measureWithoutGuilty(focus: Focus): Promise<Compiled | undefined> {
  const { stage, judge, possiblyGuilty: guilty = focus.guilty } = focus;
  if (!stage.steps.some(({ id, required }) => guilty.includes(id) && !required)) return undefined;
  const steps = stage.steps.filter(({ id, required }) => required || !guilty.includes(id)).map(({ id }) => id);
  return stage.compile({ steps, probe: { coverage: true, blockLimit: judge.blockLimit } });
}
