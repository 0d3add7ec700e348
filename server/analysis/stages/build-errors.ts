// Keeps what an assembler or a linker said when it failed.
import { describeEnd, type ProcessResult } from '../../base/process/runner';
import type { Session } from '../session';

const linesShown = 8;

export function noteBuildError(result: ProcessResult, { host, scratch, buildErrors }: Session): undefined {
  const said = result.stderr.replaceAll(`${scratch.directory}/`, '').trim() || `It ${describeEnd(result)}.`;
  host.log(said);
  buildErrors.push(said.split('\n', linesShown).join('\n'));
}

/** The path of what is built, or else the first error that came up meanwhile. */
export async function withBuildError<T>(build: () => Promise<T | undefined>, { buildErrors }: Session) {
  const earlier = buildErrors.length;
  const path = await build();
  return { path, said: buildErrors[earlier] ?? buildErrors.at(-1) };
}
