import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { confidenceOf, sharesOf } from '../../../server/analysis/ranking/confidence';
import { rankByEvidence } from '../../../server/analysis/ranking/default-ranker';
import { groupBy } from '../../../server/analysis/ranking/types';
import { middleEnd } from '../../../server/components/llvm-opt/component';
import { printClaims } from '../calibration';
import { exampleOf, type Example } from '../examples';
import { stored } from '../measure';
import { levels, scoreCase, summarise } from '../scoring';
import { printTable } from '../table';

export const plantedSet = 'planted';

/** Prints how the product's weights and chances do on the stored planted faults, and returns those for the fit. */
export function scorePlanted(evidence: string): Example[] {
  const folder = join(evidence, plantedSet);
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => name.endsWith('.evidence'));
  // One at a time, as all their evidence takes gigabytes.
  const results = names.sort().map((name) => {
    const measurement = stored(evidence, { set: plantedSet, id: basename(name, '.evidence') });
    const { planted: bug, observations, report } = measurement;
    const ranking = observations && rankByEvidence(observations);
    return {
      kind: report?.failure.kind ?? 'no report',
      ranks: scoreCase(ranking, bug.fix),
      claim: ranking && confidenceOf(sharesOf(ranking.functions), middleEnd.chances.withFlips),
      example: exampleOf({ ...measurement, bug }),
    };
  });
  const rows = [['all', results] as const, ...groupBy(results, ({ kind }) => kind)].map(([kind, own]) => {
    const tops = levels.map((level) => summarise(own.map(({ ranks }) => ranks[level])).top);
    return [kind, own.length, ...tops.map((top) => top.map((it) => it.toFixed(0)).join('/'))];
  });
  printTable('Planted faults', ['kind', 'faults', ...levels.map((level) => `${level} Top-1/3/5/10`)], rows);
  const claims = results.flatMap(({ claim, ranks }) => (claim ? [{ ...claim, rank: ranks.function.first }] : []));
  printClaims('Chances on planted faults', claims);
  return results.map(({ example }) => example);
}
