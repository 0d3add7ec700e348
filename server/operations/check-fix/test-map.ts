// Keeps which functions of the compiler each regression test runs, and what it prints.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Session } from '../../analysis/session';
import type { RunnableTest } from '../../analysis/stages/types';
import type { ProcessResult } from '../../base/process/runner';
import { succeeded } from '../../base/process/runner';
import { readJson, sha256, writeAtomically, writeJson } from '../../base/storage/cache';
import { attempt, removeTree } from '../../base/storage/files';
import { TestCoverage } from '../../toolchain/coverage/test-coverage';
import { TestRows } from '../../toolchain/coverage/test-rows';
import type { Probe, SourceFunction } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';

const stage = 'Finding the functions that each test runs (once per build)';
// A test that runs this long is a stress test, and has reached what it will reach.
const blockLimit = 100_000_000;
/** With more tests that it does not know, the map is made again. */
const mostUnknown = 200;

/** By each test's path and text. The digest is absent where a command did not end well. */
type Index = Record<string, [place: number, digest?: string]>;

const keyOf = ({ path, stamp }: RunnableTest) => `${path} ${stamp}`;

export const digestOf = (runs: readonly ProcessResult[]) =>
  runs.every(succeeded)
    ? sha256(runs.map(({ stdout, stderr }) => sha256(stdout) + stderr).join()).slice(0, 16)
    : undefined;

export class TestMap {
  private constructor(
    /** A template's instances, and a function's lambdas, all count as their function's first entry. */
    private readonly entries: Map<SourceFunction, number>,
    private readonly coverage: TestCoverage,
    private readonly index: Index,
  ) {}

  /** Undefined where the probe knows no functions. */
  static async open(all: readonly RunnableTest[], probe: Probe, { resultsDirectory }: Toolchain, session: Session) {
    const blocks = probe.map.entryBlocks?.(/./);
    if (!blocks) return undefined;
    const functionAt = new Map(blocks.map((block) => [block, probe.map.locate(block)!.function]));
    const entries = new Map([...functionAt].reverse().map(([block, owner]) => [owner, block]));
    const suite = sha256(all[0]?.path.split('/', 4).join() ?? '').slice(0, 8);
    const path = resultsDirectory && join(resultsDirectory, 'functions', `${probe.map.id}-${suite}`);
    const known = path ? readJson<Index>(`${path}.json`) : undefined;
    const stored = known && attempt(() => TestCoverage.fromBytes(gunzipSync(readFileSync(`${path}.gz`))));
    if (stored && all.filter((test) => !known[keyOf(test)]).length <= mostUnknown)
      return new TestMap(entries, stored, known);

    const [coverage, index] = [TestCoverage.forTests(all.length), {} as Index];
    const counted = new Uint32Array(blocks.reduce((a, b) => Math.max(a, b)) + 1);
    for (const [block, owner] of functionAt) counted[block] = entries.get(owner)! + 1;
    await session.runner.map(all, async (test, place) => {
      const runs = await Promise.all(
        test.commands.map((command) => probe.run(command, { coverage: true, blockLimit })),
      );
      const ran = runs.flatMap((run) =>
        Array.from(run.coverage?.blocks.filter((block) => block < counted.length && counted[block]) ?? []),
      );
      coverage.add(
        place,
        Uint32Array.from(ran, (block) => counted[block]! - 1),
      );
      index[keyOf(test)] = [place, digestOf(runs.map(({ process }) => process))];
      session.host.progress({
        stage,
        detail: `${coverage.tests} of ${all.length}`,
        fraction: coverage.tests / all.length,
      });
    });
    const save = async () => {
      await removeTree(`${path}.json`);
      await writeAtomically(`${path}.gz`, gzipSync(coverage.toBytes()));
      await writeJson(`${path}.json`, index);
    };
    // The check does not need the cache, so a full disk only costs time.
    if (path) await save().catch((error) => session.host.log(String(error)));
    return new TestMap(entries, coverage, index);
  }

  /** For each test, 0 if it runs none of these functions, and undefined if it is not known. Undefined where there are none. */
  relevanceTo(isWanted: (owner: SourceFunction) => boolean): ((test: RunnableTest) => number | undefined) | undefined {
    const wanted = [...this.entries].flatMap(([owner, block]) => (isWanted(owner) ? block : []));
    if (wanted.length === 0) return undefined;
    const rows = new TestRows(this.coverage.rowsOf(wanted), wanted.length);
    // A function that few tests run says more of a test than one that all do.
    const totals = rows.totals(rows.counts().map((count) => 1 / count));
    return (test) => totals[this.index[keyOf(test)]?.[0] ?? -1];
  }

  outputOf(test: RunnableTest): string | undefined {
    return this.index[keyOf(test)]?.[1] ?? undefined;
  }
}
