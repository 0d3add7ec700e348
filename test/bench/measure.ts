import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { searchFor, type FoundSteps } from '../../server/engine/find-steps';
import { isolate } from '../../server/engine/isolate';
import type { Session } from '../../server/engine/session';
import { StepTrials } from '../../server/engine/step-trials';
import { rankAsPaper } from '../../server/evidence/step-spectra';
import { FaultlineError } from '../../server/protocol/errors';
import type { Report } from '../../server/protocol/report';
import type { Observations } from '../../server/ranking/observations';
import { writeAtomically } from '../../server/storage/cache';
import { withScratch } from '../../server/storage/scratch';
import type { Case } from './corpus';
import { scoreCase, type CaseRanks } from './scoring';

export interface Cost {
  seconds: number;
  compilerRuns: number;
}

/** What is kept of one case, so that it can be scored again without a compiler. */
export interface Measurement {
  error?: string;
  report?: Pick<Report, 'stats' | 'steps' | 'failure' | 'notes'>;
  observations?: Observations;
  /** Our own processor time, and that of the programs that we ran. */
  cpuSeconds?: { own: number; children: number };
  peakMegabytes?: number;
  paper: Record<string, Cost & { ranks: CaseRanks }>;
}

export const paperRankers = ['compscan', 'nodel', 'rand', 'mbfl', 'sbfl', 'odfl'] as const;

export const quietHost = () => ({ signal: new AbortController().signal, progress() {}, log() {} });

function cpuSeconds() {
  const ticks = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ').slice(11, 15).map(Number);
  return { own: (ticks[0]! + ticks[1]!) / 100, children: (ticks[2]! + ticks[3]!) / 100 };
}

export async function measure(bug: Case, rankers: { default: boolean; paper: boolean }): Promise<Measurement> {
  const measurement: Measurement = { paper: {} };
  const before = cpuSeconds();
  try {
    await withScratch(async (scratch) => {
      const expectStdoutFile = bug.expectedStdout === undefined ? undefined : scratch.store(bug.expectedStdout, '.txt');
      const request = { ...bug.request, expectStdoutFile, budget: rankers.default ? undefined : 0 };
      await isolate(request, quietHost(), async ({ stats, steps, failure, notes }, found, session, observations) => {
        const after = cpuSeconds();
        measurement.cpuSeconds = { own: after.own - before.own, children: after.children - before.children };
        measurement.peakMegabytes = process.resourceUsage().maxRSS / 1024;
        Object.assign(measurement, { report: { stats, steps, failure, notes }, observations });
        if (rankers.paper && found.trials.subject.probe) measurement.paper = await measurePaper(bug, found, session);
      });
    });
  } catch (error) {
    if (!(error instanceof FaultlineError)) throw error;
    measurement.error = error.message;
  }
  return measurement;
}

/** The cost of each is its own step search and coverage runs. The first three share theirs. */
async function measurePaper(bug: Case, found: FoundSteps, session: Session): Promise<Measurement['paper']> {
  const rows: Measurement['paper'] = {};
  for (const sharing of [['compscan', 'mbfl', 'sbfl'], ['odfl'], ['nodel'], ['rand']] as const) {
    const [started, runsBefore] = [performance.now(), session.compilerRuns];
    const trials = new StepTrials(found.trials.subject, found.trials.oracle);
    const search = await searchFor(sharing[0], trials, 0, { lookAhead: true });
    let cost: Cost | undefined;
    for (const ranker of sharing) {
      const ranking = await rankAsPaper(ranker, { trials, search }, 0, session);
      cost ??= { seconds: (performance.now() - started) / 1000, compilerRuns: session.compilerRuns - runsBefore };
      rows[ranker] = { ...cost, ranks: scoreCase(ranking, bug.fix) };
    }
  }
  return rows;
}

const storedPath = (directory: string, { set, id }: Case) => join(directory, set, `${id}.evidence`);

export function store(directory: string, bug: Case, measurement: Measurement): Promise<void> {
  return writeAtomically(storedPath(directory, bug), gzipSync(serialize(measurement), { level: 1 }));
}

export function stored(directory: string, bug: Case): Measurement | undefined {
  const path = storedPath(directory, bug);
  return existsSync(path) ? deserialize(gunzipSync(readFileSync(path))) : undefined;
}
