import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { rankAsPaper } from '../../server/analysis/evidence/step-spectra';
import type { Observations } from '../../server/analysis/ranking/observations';
import { searchFor, type FoundSteps } from '../../server/analysis/search/find-steps';
import { StepTrials } from '../../server/analysis/search/step-trials';
import type { Session } from '../../server/analysis/session';
import { FaultlineError } from '../../server/base/diagnostics/errors';
import type { Finding } from '../../server/base/protocol/explanation';
import type { Report } from '../../server/base/protocol/report';
import { writeAtomically } from '../../server/base/storage/cache';
import { isolate, type Inspector } from '../../server/operations/isolate';
import { quietHost, withRequest, type Case } from './corpus';
import { scoreCase, type CaseRanks } from './scoring';

export interface Cost {
  seconds: number;
  compilerRuns: number;
}

/** What is kept of one case, so that it can be scored again without a compiler. */
export interface Measurement {
  error?: string;
  errorKind?: FaultlineError['kind'];
  report?: Pick<Report, 'stats' | 'steps' | 'failure' | 'notes' | 'confidence'> & { findings?: Finding[] };
  firstLook?: Observations;
  observations?: Observations;
  paper?: Record<string, Cost & { ranks: CaseRanks }>;
  /** A planted fault is in no corpus, so its case is kept here. */
  planted?: Case;
}

export type Measured = Measurement & { bug: Case };

export const paperRankers = ['compscan', 'nodel', 'rand', 'mbfl', 'sbfl', 'odfl'] as const;

export async function measure(bug: Case, rankers: string[]): Promise<Measurement> {
  const withDefault = rankers.includes('default');
  const measurement: Measurement = {
    error: undefined,
    errorKind: undefined,
    ...(withDefault && { report: undefined, firstLook: undefined, observations: undefined }),
  };
  const inspect: Inspector = async (
    { stats, steps, failure, notes, confidence, explanation },
    found,
    session,
    evidence,
  ) => {
    if (withDefault)
      Object.assign(measurement, {
        report: { stats, steps, failure, notes, confidence, findings: explanation?.findings },
        ...evidence,
      });
    if (found.trials.stage.probe) measurement.paper = await measurePaper(bug, rankers, found, session);
  };
  try {
    await withRequest(bug, (request) =>
      isolate({ ...request, budget: withDefault ? undefined : 0 }, quietHost, inspect),
    );
  } catch (error) {
    if (!(error instanceof FaultlineError)) throw error;
    Object.assign(measurement, { error: error.message, errorKind: error.kind });
  }
  return measurement;
}

/** The cost of each is its own step search and coverage runs. The first three share theirs. */
async function measurePaper(bug: Case, rankers: string[], found: FoundSteps, session: Session) {
  const rows: Measurement['paper'] = {};
  for (const group of [['compscan', 'mbfl', 'sbfl'], ['odfl'], ['nodel'], ['rand']] as const) {
    const sharing = group.filter((ranker) => rankers.includes(ranker));
    if (sharing.length === 0) continue;
    const [started, runsBefore] = [performance.now(), session.stats.compilerRuns];
    const trials = new StepTrials(found.trials.stage, found.trials.judge, true);
    const search = await searchFor(sharing[0], trials, 0, { jobs: session.runner.jobs });
    let cost: Cost | undefined;
    for (const ranker of sharing) {
      const ranking = await rankAsPaper(ranker, { trials, search }, 0, session);
      cost ??= { seconds: (performance.now() - started) / 1000, compilerRuns: session.stats.compilerRuns - runsBefore };
      rows[ranker] = { ...cost, ranks: scoreCase(ranking, bug.fix) };
    }
  }
  return rows;
}

const storedPath = (directory: string, { set, id }: Pick<Case, 'set' | 'id'>) => join(directory, set, `${id}.evidence`);

export function store(directory: string, bug: Case, measurement: Measurement): Promise<void> {
  return writeAtomically(storedPath(directory, bug), gzipSync(serialize(measurement), { level: 1 }));
}

export function stored(directory: string, bug: Pick<Case, 'set' | 'id'>): Measurement | undefined {
  const path = storedPath(directory, bug);
  return existsSync(path) ? deserialize(gunzipSync(readFileSync(path))) : undefined;
}
