import { sharesOf, type Calibration } from '../../server/analysis/ranking/confidence';
import { rankByEvidence } from '../../server/analysis/ranking/default-ranker';
import type { Weights } from '../../server/analysis/ranking/formula';
import type { Observations } from '../../server/analysis/ranking/observations';
import { groupBy, type Ranking } from '../../server/analysis/ranking/types';
import { printCalibration, printClaims } from './calibration';
import type { Case } from './corpus';
import { familyOf, type Example } from './examples';
import { crossValidate, folds } from './fit';
import { paperRankers, type Cost, type Measured } from './measure';
import { rescoredRows } from './rows';
import { levels, median, scoreCase, summarise, type CaseRanks } from './scoring';
import { figure, printTable } from './table';

type Row = (measured: Measured) => Partial<Cost> & { ranks: CaseRanks };

const isIr = ({ bug }: Measured) => (bug.request.compiler ?? 'opt') === 'opt';

const rescored = (rank: (observations: Observations) => Ranking): Row => {
  const known = new Map<Measured, CaseRanks>();
  return (it) => {
    if (!known.has(it)) known.set(it, scoreCase(it.observations && rank(it.observations), it.bug.fix));
    return { ranks: known.get(it) };
  };
};

type HeldOut = Map<Case, { fold: number; weights?: Weights }>;

interface Fitting {
  /** The weights are fitted again, to the bugs and these planted faults. */
  planted?: Example[];
  /** Only the chances are fitted, for bugs that the weights were not fitted to. */
  calibrates?: boolean;
}

/** Prints the curves of the chances, and returns the rows of the rankings that they are for. */
function calibrate(all: Measured[], heldOut: HeldOut): [string, Row][] {
  const curves = new Map<string, Calibration>();
  const rankings = [
    ['default', 'observations'],
    ['first ranking', 'firstLook'],
  ] as const;
  return rankings.map(([name, evidence]) => {
    const results = new Map(
      all.map((it) => {
        const { fold, weights = it[evidence]?.weights } = heldOut.get(it.bug);
        const ranking = it[evidence] && rankByEvidence({ ...it[evidence], weights });
        return [it, { fold, shares: ranking && sharesOf(ranking.functions), ranks: scoreCase(ranking, it.bug.fix) }];
      }),
    );
    const guesses = [...results]
      .filter(([, { shares, ranks }]) => shares && ranks.function)
      .map(([it, result]) => ({ ...result, family: familyOf(it), rank: result.ranks.function.first }));
    for (const [family, own] of groupBy(guesses, (it) => it.family))
      curves.set(family, printCalibration(`${family}, ${name}`, own, curves.get(family)));
    return [`${name}, cross-validated`, (it) => results.get(it)];
  });
}

export function printAccuracy(measured: Measured[], { planted, calibrates }: Fitting): void {
  const absent = measured.filter(({ bug, errorKind }) => errorKind && bug.absentOn?.includes(errorKind));
  if (absent.length) console.log(`These do not show, and are left out: ${absent.map(({ bug }) => bug.id).join(', ')}.`);
  const all = measured.filter((it) => !absent.includes(it));
  const byDefault = rescored((observations) => rankByEvidence(observations));
  const claims = all.flatMap((it) => {
    const rank = byDefault(it).ranks.function?.first;
    return it.report?.confidence && rank ? [{ ...it.report.confidence, rank }] : [];
  });
  if (claims.length > 0) printClaims('The chances in the reports', claims);
  const rows = new Map<string, Row>([['**default**', (it) => ({ ...byDefault(it), ...it.report?.stats })]]);
  rows.set('first ranking', (it) => ({ ranks: scoreCase(it.firstLook && rankByEvidence(it.firstLook), it.bug.fix) }));
  if (calibrates) calibrate(all, new Map(all.map(({ bug }, at) => [bug, { fold: at % folds }])));
  if (planted) {
    const { heldOut, whole } = crossValidate(all, planted);
    for (const [name, row] of calibrate(all, heldOut)) rows.set(name, row);
    for (const [family, weights] of whole) {
      printTable(`Fitted weights for ${family}`, ['signal', 'weight'], Object.entries(weights));
    }
  }
  for (const [name, rank] of Object.entries(rescoredRows)) rows.set(name, rescored(rank));

  const sets = groupBy(all, ({ bug }) => bug.set);
  const ir = all.filter(isIr);
  if (new Set(ir.map(({ bug }) => bug.set)).size > 1) {
    sets.set('All IR', ir);
    for (const [kind, cases] of groupBy(ir, ({ report }) => report?.failure.kind)) sets.set(`All IR, ${kind}`, cases);
  }
  for (const [set, cases] of sets) {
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
