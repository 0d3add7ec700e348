// Chooses the regression tests that run the edited functions.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Session } from '../../analysis/session';
import type { RegressionTests } from '../../analysis/stages/types';
import { sha256, writeAtomically } from '../../base/storage/cache';
import { TestCoverage } from '../../toolchain/coverage/test-coverage';
import { TestRows } from '../../toolchain/coverage/test-rows';
import type { Probe } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import type { EditedFile } from './patch/edited-file';

export interface ReachingTests {
  /** The most relevant first. */
  paths: string[];
  /** How many more reach the edit. */
  leftOut: number;
}

const stage = 'Finding the functions that each test runs (once per build)';
const mostTests = 400;
// A test that runs this long is a stress test, and has reached what it will reach.
const blockLimit = 100_000_000;

/** `probe` measures the tool from before the edit. Undefined where the edit lies in no function that it knows. */
export async function testsReaching(
  files: EditedFile[],
  tests: RegressionTests,
  probe: Probe,
  before: Toolchain,
  session: Session,
): Promise<ReachingTests | undefined> {
  const entries = probe.map.entryBlocks?.(/./);
  if (!tests.all || !entries) return undefined;
  const edited = new Map(
    files.map(({ path, removed, added, lineBefore }) => [path, [...removed, ...[...added].map(lineBefore)]]),
  );
  const functionAt = new Map(entries.map((block) => [block, probe.map.locate(block)!.function]));
  // A template's instances, and a function's lambdas, all count as their function's first entry.
  const firstEntries = new Map([...functionAt].reverse().map(([block, owner]) => [owner, block]));
  const wanted = [...firstEntries].flatMap(([{ path, line, endLine }, block]) =>
    edited.get(path)?.some((it) => line <= it && it <= endLine) ? block : [],
  );
  if (wanted.length === 0) return undefined;

  const all = await tests.all();
  const key = sha256([probe.map.id, ...all.map(({ path }) => path)].join()).slice(0, 16);
  const path = before.resultsDirectory && join(before.resultsDirectory, 'functions', `${key}.tests.gz`);
  let coverage =
    path &&
    (await readFile(path)
      .then((bytes) => TestCoverage.fromBytes(gunzipSync(bytes)))
      .catch(() => undefined));
  if (!coverage) {
    const measured = (coverage = TestCoverage.forTests(all.length));
    const counted = new Uint32Array(entries.reduce((a, b) => Math.max(a, b)) + 1);
    for (const [block, owner] of functionAt) counted[block] = firstEntries.get(owner)! + 1;
    await session.runner.map([...all.entries()], async ([test, { command }]) => {
      const ran = (await probe.run(command, { coverage: true, blockLimit })).coverage?.blocks ?? new Uint32Array();
      measured.add(
        test,
        ran
          .map((block) => (block < counted.length ? counted[block]! : 0))
          .filter(Boolean)
          .map((block) => block - 1),
      );
      session.host.progress({
        stage,
        detail: `${measured.tests} of ${all.length}`,
        fraction: measured.tests / all.length,
      });
    });
    if (path)
      await writeAtomically(path, gzipSync(measured.toBytes())).catch((error) => session.host.log(String(error)));
  }
  const rows = new TestRows(coverage.rowsOf(wanted), wanted.length);
  // A function that few tests run says more of a test than one that all do.
  const relevance = rows.totals(rows.counts().map((count) => 1 / count));
  const reaching = [...all.keys()].filter((test) => relevance[test]! > 0).sort((a, b) => relevance[b]! - relevance[a]!);
  return {
    paths: reaching.slice(0, mostTests).map((test) => all[test]!.path),
    leftOut: Math.max(0, reaching.length - mostTests),
  };
}
