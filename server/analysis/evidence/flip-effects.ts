// Measures what the flips that remove the failure do to the pass's other tests.
import { memoize, sortBy, sum } from 'lodash-es';
import { isAbsolute } from 'node:path';
import { succeeded } from '../../base/process/runner';
import { readJson, sha256, writeJson } from '../../base/storage/cache';
import { sizeOf } from '../../base/storage/files';
import { TestRows } from '../../toolchain/coverage/test-rows';
import { scoreBlocks } from '../ranking/formula';
import type { EvidenceSource } from './investigation';
import { Investigation } from './investigation';
import { sampleFor } from './rarity';

const [mostFlips, testsForEach] = [8, 3];
// A small test tells as much as a long one, and runs in a few milliseconds.
const largestTestBlocks = 1_500_000;

/**
 * Inverting a check of profitability or a bail-out removes the failure too, but it also changes what the pass does
 * elsewhere. A flip that is close to the fix does not. Outputs are compared with the compiler's own, and not with CHECK lines.
 */
export const flipEffects: EvidenceSource = {
  stage: 'Trying the decisive branches on other tests',
  async gather(investigation) {
    const { observations, probe, blocks, session } = investigation;
    const { flips, rarity, counts } = observations;
    const passing = flips?.filter(({ outcome }) => outcome === 'pass') ?? [];
    const commands = passing.length > 0 && rarity && (await comparableTests(investigation));
    if (!commands) return;
    const scores = scoreBlocks(observations, investigation.signals.measure());
    const rows = new TestRows(rarity.reachedBy, counts.length);
    const outputOf = async (test: number, flip?: number) => {
      const { process } = await probe.run(commands[test]!.command, { flip, blockLimit: largestTestBlocks });
      return succeeded(process) ? sha256(process.stdout) : undefined;
    };
    const unflipped = memoize((test: number) => outputOf(test));
    const best = passing.sort((a, b) => scores[b.block]! - scores[a.block]! || a.block - b.block).slice(0, mostFlips);
    const effects = await session.runner.map(best, async (flip) => {
      const tests = { tried: 0, changed: 0 };
      for (const test of sortBy(rows.testsOf(flip.block), (test) => commands[test]!.bytes).slice(0, testsForEach)) {
        const usual = await unflipped(test);
        if (usual === undefined) continue;
        tests.tried++;
        if ((await outputOf(test, blocks[flip.block])) !== usual) tests.changed++;
      }
      return [flip, tests] as const;
    });
    const measured = new Map(effects);
    observations.flips = flips!.map((flip) => ({ ...flip, tests: measured.get(flip) }));
  },
};

/** The tests of rarity's sample, with their output printed. Finding them takes a second, so they are kept beside it. */
async function comparableTests(investigation: Investigation) {
  const sample = sampleFor(investigation);
  if (!sample?.path || !sample.tests.printing) return undefined;
  const path = `${sample.path}.json`;
  let found = readJson<{ args: string[]; bytes: number }[]>(path);
  if (!found) {
    found = (await sample.tests.commands()).map(({ args }) => ({
      args: [...args],
      bytes: sum(args.filter(isAbsolute).map(sizeOf)),
    }));
    await writeJson(path, found).catch((error) => investigation.session.host.log(String(error)));
  }
  return found.map(({ args, bytes }) => ({ bytes, command: sample.tests.printing!(args) }));
}
