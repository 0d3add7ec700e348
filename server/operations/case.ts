// Reads a request into a case.
import type { Host, IsolateRequest, ReportSource, RunOptions } from '../base/protocol/operations';
import { readCandidates } from '../input';
import { filesOfInput, filesOfReport, requireReadable, type CaseFiles } from '../input/case/files';
import { judgingOf, reportIn, reproducerOf } from '../input/case/from-report';
import { readJudging, type Judging } from '../input/case/judging';
import { readProgram } from '../input/case/several-sources';
import { anchorPaths } from '../input/paths';
import type { Reproducer } from '../input/types';
import { readManifest } from '../toolchain/store';
import { toolchainOfReport } from './toolchains/resolve';

/** All that is needed to see a failure. It is read once, so a file that changes meanwhile changes nothing. */
export interface Case extends RunOptions {
  /** Each way to read the input, likeliest first. A report has one. */
  candidates: Reproducer[];
  judging: Judging;
  files: CaseFiles;
}

/** GCC has just one command. */
export const compilerOfToolchain = (id: string | undefined) =>
  id && (readManifest(id)?.family === 'gcc' || id.startsWith('stock-gcc-')) ? 'gcc' : undefined;

export async function readCase({ flagsFolder, ...asked }: IsolateRequest, host: Host): Promise<Case> {
  const anchored = (flags?: string[]) => (flags && flagsFolder ? anchorPaths(flags, flagsFolder, () => true) : flags);
  const request = { ...asked, args: anchored(asked.args), reference: anchored(asked.reference) };
  const { source, toolchain: id } = request;
  const compiler = request.compiler ?? compilerOfToolchain(id);
  const given = await readJudging(request);
  const fromReport = async (saved: ReportSource) => ({
    ...request,
    candidates: [reproducerOf(saved, request)],
    judging: await judgingOf(saved, given, host),
    files: filesOfReport(saved, request, host),
    toolchain: request.toolchain ?? (await toolchainOfReport(saved.report, host)),
  });
  const fromInput = (candidates: Reproducer[]) => ({
    ...request,
    candidates,
    judging: given,
    files: filesOfInput(candidates, request, host),
  });
  if (request.otherSources?.length) return fromInput(await readProgram({ ...request, compiler }));
  if ('report' in source) return fromReport(source);
  const report = await reportIn(source);
  if (report) return fromReport({ report });
  return fromInput(await readCandidates({ ...request, source, compiler }, (path) => requireReadable(path, host)));
}
