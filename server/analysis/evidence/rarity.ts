// Measures how many of the checkout's regression tests reach each block.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { diagnostic } from '../../base/diagnostics';
import { sha256, writeAtomically } from '../../base/storage/cache';
import { TestCoverage } from '../../toolchain/coverage/test-coverage';
import type { CodeMap } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import type { RegressionTests } from '../stages/types';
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
    const coverage = await runTests(tests, most, investigation);
    // The ranking does not need the cache, so a full disk only costs time.
    if (path)
      await writeAtomically(path, gzipSync(coverage.toBytes())).catch((error) =>
        investigation.session.host.log(String(error)),
      );
    if (!coverage.tests) return diagnostic('no-tests-for-rarity', { name: tests.name });
    observe(coverage, tests, investigation);
  },
};

/** What an earlier run stored costs no trials, so even the first ranking has it. */
export const cachedRarity: EvidenceSource = {
  stage: rarity.stage,
  async gather(investigation) {
    const sample = sampleFor(investigation);
    const coverage = sample?.path && (await readCoverage(sample.path));
    if (coverage && coverage.tests) observe(coverage, sample.tests, investigation);
  },
};

export function sampleFor({ focus, probe, toolchain, budget }: Investigation) {
  const tests = focus.stage.regressionTests(focus.possiblyGuilty ?? focus.guilty);
  if (!tests) return undefined;
  const most = probe.slow ? budget : Infinity;
  return { tests, most, path: rarityFile(toolchain, probe.map, tests, most) };
}

export function rarityFile({ resultsDirectory }: Toolchain, map: CodeMap, tests: RegressionTests, most = Infinity) {
  const key = sha256([map.id, tests.name, most, tests.version].join()).slice(0, 16);
  return resultsDirectory && join(resultsDirectory, 'rarity', `${key}.tests.gz`);
}

function observe(coverage: TestCoverage, { name }: RegressionTests, { observations, blocks }: Investigation) {
  const { tests } = coverage;
  observations.rarity = { name, tests, reachedBy: coverage.rowsOf(blocks.slice(0, observations.counts.length)) };
}

async function runTests(tests: RegressionTests, most: number, { probe, session }: Investigation) {
  const commands = (await tests.commands()).slice(0, most);
  const all = TestCoverage.forTests(commands.length);
  let done = 0;
  await session.runner.map([...commands.entries()], async ([test, command]) => {
    const { coverage } = await probe.run(command, { coverage: true, blockLimit: tests.blockLimit ?? blockLimit });
    session.host.progress({ stage, detail: `${++done} of ${commands.length}`, fraction: done / commands.length });
    if (coverage) all.add(test, coverage.blocks);
  });
  return all;
}

/** It is kept compressed for the checksum too, so that the tests run again if it is damaged. */
function readCoverage(path: string): Promise<TestCoverage | undefined> {
  return readFile(path)
    .then((bytes) => TestCoverage.fromBytes(gunzipSync(bytes)))
    .catch(() => undefined);
}
