import type { Host, IsolateRequest, ReportSource, RunOptions } from '../protocol/operations';
import { readCandidates } from '../reproducer';
import type { Reproducer } from '../reproducer/types';
import type { Judging } from '../session';
import { requireReadable } from './bounds';
import { judgingOf, reportIn, reproducerOf, toolchainOf } from './from-report';
import { readJudging } from './judging';
import { readProgram } from './several-sources';

/** All that is needed to see a failure. It is read once, so a file that changes meanwhile changes nothing. */
export interface Case extends RunOptions {
  /** Each way to read the input, likeliest first. A report has one. */
  candidates: Reproducer[];
  judging: Judging;
}

export async function readCase(request: IsolateRequest, host: Host): Promise<Case> {
  const { source } = request;
  const given = await readJudging(request);
  const fromReport = async (saved: ReportSource) => ({
    ...request,
    candidates: [reproducerOf(saved, request)],
    judging: await judgingOf(saved, given, host),
    toolchain: request.toolchain ?? (await toolchainOf(saved.report, host)),
  });
  if (request.otherSources?.length) return { ...request, candidates: await readProgram(request), judging: given };
  if ('report' in source) return fromReport(source);
  const report = await reportIn(source);
  if (report) return fromReport({ report });
  const candidates = await readCandidates({ ...request, source }, (path) => requireReadable(path, host));
  return { ...request, candidates, judging: given };
}
