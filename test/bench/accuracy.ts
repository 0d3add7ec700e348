import { rankByEvidence } from '../../server/ranking/default-ranker';
import type { Observations } from '../../server/ranking/observations';
import { groupBy, type Ranking } from '../../server/ranking/types';
import { crossValidate, fitWeights } from './fit';
import { paperRankers, type Cost, type Measured } from './measure';
import { rescoredRows } from './rows';
import { levels, median, scoreCase, summarise, type CaseRanks } from './scoring';
import { figure, printTable } from './table';

type Row = (measured: Measured) => Partial<Cost> & { ranks: CaseRanks };

const rescored = (rank: (observations: Observations, measured: Measured) => Ranking): Row => {
  return (it) => ({ ranks: scoreCase(it.observations && rank(it.observations, it), it.bug.fix) });
};

export function printAccuracy(measured: Measured[], fit: boolean): void {
  const absent = measured.filter(({ bug, errorKind }) => errorKind && bug.absentOn?.includes(errorKind));
  if (absent.length) console.log(`These do not show, and are left out: ${absent.map(({ bug }) => bug.id).join(', ')}.`);
  const all = measured.filter((it) => !absent.includes(it));
  const byDefault = rescored((observations) => rankByEvidence(observations));
  const rows = new Map<string, Row>([['**default**', (it) => ({ ...byDefault(it), ...it.report?.stats })]]);
  if (fit) {
    const heldOut = crossValidate(all);
    rows.set(
      'default, cross-validated',
      rescored((observations, { bug }) => rankByEvidence(observations, { weights: heldOut.get(bug) })),
    );
    printTable('Fitted weights', ['signal', 'weight'], Object.entries(fitWeights(all)));
  }
  for (const [name, rank] of Object.entries(rescoredRows)) rows.set(name, rescored(rank));

  for (const [set, cases] of groupBy(all, ({ bug }) => bug.set)) {
    const paperRows = paperRankers
      .filter((name) => cases.some(({ paper }) => paper?.[name]))
      .map((name): [string, Row] => [name, (it) => it.paper?.[name] ?? { ranks: scoreCase(undefined, it.bug.fix) }]);
    printSet(set, cases, [...rows, ...paperRows]);
  }
}

function printSet(set: string, cases: Measured[], rows: [string, Row][]): void {
  const results = rows.map(([name, row]) => ({ name, each: cases.map(row) }));
  const known = levels.filter((level) => results[0]!.each.some(({ ranks }) => ranks[level]));
  const ranksAt = (level: (typeof levels)[number], { each }: (typeof results)[number]) =>
    each.flatMap(({ ranks }) => ranks[level] ?? []);
  const header = known.flatMap((level) => [`${level} Top-1/3/5/10 (${ranksAt(level, results[0]!).length})`, 'MFR/MAR']);
  const lines = results.map((result) => {
    const cells = known.flatMap((level) => {
      const { top, meanFirstRank, meanAverageRank, misses } = summarise(ranksAt(level, result));
      const means = [meanFirstRank, meanAverageRank].map(figure).join('/');
      return [top.map((it) => it.toFixed(0)).join('/'), misses > 0 ? `${means} (${misses})` : means];
    });
    const cost = (of: keyof Cost) => median(result.each.flatMap((it) => it[of] ?? []));
    return [result.name, ...cells, cost('seconds'), Math.round(cost('compilerRuns'))];
  });
  const reports = cases.filter(({ error }) => !error).length;
  printTable(`${set}: ${reports} of ${cases.length} give a report`, ['ranker', ...header, 's', 'runs'], lines);
}
