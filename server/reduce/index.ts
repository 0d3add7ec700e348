import { FaultlineError } from '../protocol/errors';
import type { Host, IsolateRequest, Reduction } from '../protocol/operations';

/** Gives what a maintainer wants in a bug report: reduced IR, the shortest pipeline and a RUN line. */
export async function reduce(request: IsolateRequest, host: Host): Promise<Reduction> {
  host.log(JSON.stringify(request.source));
  throw new FaultlineError('setup', 'Reduction is not built yet.');
}
