// Builds the requests that run an open report's case again.
import type { IsolateRequest, ReplayRequest } from '../../server/base/protocol/operations';
import { runOptions, withSettings } from '../shell/settings';
import type { Result } from './active-result';

const reportSource = ({ report, request }: Result) => ({ report, own: request !== undefined });

/** The request that compiles a result's case again, as it was measured. */
export const rerunRequest = (result: Result): IsolateRequest => withSettings({ source: reportSource(result) });

export const replayRequest = (result: Result): ReplayRequest => ({ ...reportSource(result), options: runOptions() });
