import { dirname } from 'node:path';
import type { IsolateRequest, ReplayRequest, ReportSource } from '../../server/base/protocol/operations';
import { runOptions, withSettings } from '../shell/settings';
import type { Result } from './active-result';

function reportSource({ report, request }: Result): ReportSource {
  const directory = request && 'path' in request.source ? dirname(request.source.path) : undefined;
  return { report, own: request !== undefined, directory };
}

/** The request that compiles a result's case again, as it was measured. */
export function rerunRequest(result: Result): IsolateRequest {
  // A report without a case does not say how it was judged, but the request that was kept with it does.
  const judging = result.report.case ? {} : { ...result.request, compiler: undefined, args: undefined };
  return withSettings({ ...judging, source: reportSource(result) });
}

export const replayRequest = (result: Result): ReplayRequest => ({ ...reportSource(result), options: runOptions() });
