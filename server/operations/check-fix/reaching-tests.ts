// Chooses the regression tests that run the edited functions.
import { sortBy } from 'lodash-es';
import type { Session } from '../../analysis/session';
import type { RegressionTests, RunnableTest } from '../../analysis/stages/types';
import type { Probe, SourceFunction } from '../../toolchain/coverage/types';
import type { Toolchains } from './lit-changes';
import type { EditedFile } from './patch/edited-file';
import { digestOf, TestMap } from './test-map';

export interface ReachingTests {
  /** Those for lit to run, the most relevant first. */
  paths: string[];
  /** Those whose commands all print just what they did before the edit, so that lit has nothing to add. */
  unchanged: string[];
  /** How many more reach the edit. */
  leftOut: number;
}

const [mostCompared, mostForLit] = [3000, 400];

/** `probe` measures the tool from before the edit. Undefined where the edit lies in no function that it knows. */
export async function testsReaching(
  files: EditedFile[],
  tests: RegressionTests,
  probe: Probe,
  { before, after }: Toolchains,
  session: Session,
): Promise<ReachingTests | undefined> {
  const edited = new Map(
    files.map(({ path, removed, added, lineBefore }) => [path, [...removed, ...[...added].map(lineBefore)]]),
  );
  const isEdited = ({ path, line, endLine }: SourceFunction) =>
    !!edited.get(path)?.some((it) => line <= it && it <= endLine);
  const all = await tests.all?.();
  const map = all && (await TestMap.open(all, probe, before, session));
  const relevance = map?.relevanceTo(isEdited);
  if (!all || !map || !relevance) return undefined;

  const folders = (await tests.directories?.()) ?? [];
  const isOwn = ({ path }: RunnableTest) => folders.some((folder) => path.startsWith(`${folder}/`));
  // Nothing is known of a test that is new or has changed, or of a command that needs lit.
  const mayReach = (test: RunnableTest) =>
    relevance(test) !== 0 || (!test.isComplete && !!tests.commandWith && isOwn(test));
  const reaching = sortBy(
    all.filter(mayReach),
    (test) => !isOwn(test),
    (test) => -(relevance(test) ?? Infinity),
  );
  const compared = reaching.slice(0, mostCompared);
  const isSame = await session.runner.map(compared, async (test, index) => {
    session.host.progress({
      stage: 'Running the tests that reach the edit',
      detail: `${index} of ${compared.length}`,
      fraction: index / compared.length,
    });
    const known = test.isComplete && tests.commandWith && map.outputOf(test);
    if (!known) return false;
    const runs = test.commands.map(async (command) =>
      session.runner.run({ ...(await tests.commandWith!(command, after)), canFork: true }),
    );
    return digestOf(await Promise.all(runs)) === known;
  });
  const [unchanged, others] = [true, false].map((wanted) =>
    compared.filter((_, index) => isSame[index] === wanted).map(({ path }) => path),
  );
  const paths = others!.slice(0, mostForLit);
  return { paths, unchanged: unchanged!, leftOut: reaching.length - unchanged!.length - paths.length };
}
