// Finds the code that an isolation points at, to tell whether two failures are one bug.
import { pick } from 'lodash-es';
import { reproduce } from '../../analysis/reproduce';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { Focus } from '../../analysis/search/focus';
import { unless } from '../../base/diagnostics/errors';
import { languageOfName } from '../../input/language';
import { reportOn } from '../isolate';

export interface Pointers {
  /** As `path name`, best first. */
  ranked: string[];
  /** The few that it names outright: the first suspects, and those at the wrong change or the crash. */
  named: string[];
  /** The line that made the wrong change. */
  origin?: string;
}

export const keyOf = ({ path, name }: { path?: string; name: string }) => `${path} ${name}`;

/** Isolates an input of the focused stage, with the tools from before the edit. */
export async function pointersOf(
  input: string,
  { stage }: Focus,
  { reproducer, toolchain, session }: Reproduction,
): Promise<Pointers> {
  const replay = stage.replay?.();
  const language = languageOfName(`input${replay?.extension}`);
  if (!replay || !language) return { ranked: [], named: [] };
  const silent = { ...session, judging: {}, host: { ...session.host, progress() {}, partialReport() {} } };
  const candidate = {
    ...pick(reproducer, 'name', 'origin'),
    language,
    content: Buffer.from(input),
    compiler: replay.compiler,
    args: replay.args.filter((arg) => arg !== '-S'),
    notes: [],
  };
  const isolated = async () =>
    reportOn(await reproduce([candidate], silent, toolchain), {
      budget: 0,
      files: { readable: [], libraries: [] },
      startedAt: 0,
    });
  const {
    functions = [],
    explanation,
    failure,
  } = (await unless(['not-reproduced', 'cannot-judge', 'bad-input'], isolated())) ?? {};
  const origin = explanation?.changes.find(({ wrong }) => wrong)?.origin ?? [];
  const found = explanation?.findings?.flatMap(({ places }) => places) ?? [];
  const places = [...origin.slice(0, 2), ...found, ...(failure?.stack.slice(0, 3) ?? [])];
  return {
    ranked: functions.map(keyOf),
    named: [...functions.slice(0, 3).map(keyOf), ...places.map(({ path, function: name }) => keyOf({ path, name }))],
    origin: origin[0] && `${origin[0].path}:${origin[0].line}`,
  };
}
