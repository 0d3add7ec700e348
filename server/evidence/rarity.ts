import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { RegressionTests } from '../compilers/types';
import { sha256, writeAtomically } from '../storage/cache';
import type { EvidenceSource, Investigation } from './investigation';

const stage = "Running the checkout's tests (once per build and pass)";
// A test that runs this long is a stress test, and has reached what it will reach.
const blockLimit = 30_000_000;

/** Code that the pass's own regression tests seldom reach is where bugs survive. */
export const rarity: EvidenceSource = {
  stage: 'Looking up how well the code is tested',
  async gather(investigation) {
    const sample = sampleFor(investigation);
    if (!sample || investigation.budget === 0 || investigation.observations.rarity) return;
    const { tests, most, path } = sample;
    const counts = await countTests(tests, most, investigation);
    // The ranking does not need the cache, so a full disk only costs time.
    if (path)
      await writeAtomically(path, gzipSync(counts)).catch((error) => investigation.session.host.log(String(error)));
    observe(counts, tests, investigation);
  },
};

/** Counts from an earlier run cost no trials, so even the first ranking has them. */
export const cachedRarity: EvidenceSource = {
  stage: rarity.stage,
  async gather(investigation) {
    const sample = sampleFor(investigation);
    const counts = sample?.path && (await readCounts(sample.path));
    if (counts && counts[0]) observe(counts, sample.tests, investigation);
  },
};

function sampleFor({ focus, probe, toolchain, budget }: Investigation) {
  const tests = focus.stage.regressionTests(focus.possiblyGuilty ?? focus.guilty);
  if (!tests) return undefined;
  const most = probe.slow ? budget : Infinity;
  const key = sha256([probe.map.id, tests.name, most, tests.version].join()).slice(0, 16);
  return {
    tests,
    most,
    path: toolchain.resultsDirectory && join(toolchain.resultsDirectory, 'rarity', `${key}.counts.gz`),
  };
}

function observe(
  counts: Uint16Array,
  { name }: RegressionTests,
  { observations, blocks, session }: Investigation,
): void {
  if (!counts[0])
    return void session.notes.add(`The checkout has no regression tests for ${name}, so rarity is left out.`);
  observations.rarity = {
    name,
    tests: counts[0],
    reached: Uint16Array.from(blocks, (block) => counts[block + 1] ?? 0),
  };
}

/** The number of tests, and then for each block the number that reach it. */
async function countTests(tests: RegressionTests, most: number, { probe, session }: Investigation) {
  const commands = (await tests.commands()).slice(0, most);
  let counts = new Uint16Array(1);
  let done = 0;
  await session.runner.map(commands, async (command) => {
    const { coverage } = await probe.run(command, { coverage: true, blockLimit: tests.blockLimit ?? blockLimit });
    session.host.progress({ stage, detail: `${++done} of ${commands.length}`, fraction: done / commands.length });
    if (!coverage) return;
    const size = coverage.blocks.reduce((a, b) => Math.max(a, b), 0) + 2;
    if (size > counts.length) {
      const larger = new Uint16Array(size);
      larger.set(counts);
      counts = larger;
    }
    counts[0]!++;
    for (const block of coverage.blocks) counts[block + 1]!++;
  });
  return counts;
}

/** The counts are kept compressed for the checksum, so that damaged ones are counted again. */
function readCounts(path: string): Promise<Uint16Array | undefined> {
  return readFile(path)
    .then((bytes) => new Uint16Array(new Uint8Array(gunzipSync(bytes)).buffer))
    .then((counts) => (counts.length > 0 ? counts : undefined))
    .catch(() => undefined);
}
