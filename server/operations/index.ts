// Checks a request and performs its operation, for every interface.
import type * as z from 'zod';
import { errorOf, InvalidField } from '../base/diagnostics/errors';
import type { Host, IsolateRequest } from '../base/protocol/operations';
import { readCandidates } from '../input';
import { requireReadable } from '../input/case/files';
import { reportIn } from '../input/case/from-report';
import { fromStranger } from '../input/case/trust';
import { readManifests } from '../toolchain/store';
import { operations, type Operation } from './table';

export type OperationName = keyof typeof operations;
export type RequestOf<N extends OperationName> = z.input<(typeof operations)[N]['request']>;
export type ResultOf<N extends OperationName> = z.output<(typeof operations)[N]['result']>;

/** `perform`, wherever it runs. */
export type Ask = <N extends OperationName>(name: N, request: RequestOf<N>) => Promise<ResultOf<N>>;

export type Asker = 'user' | 'model';

/** The one way in for every interface. The request is checked here, whatever its type says. */
export async function perform<N extends OperationName>(
  name: N,
  request: RequestOf<N>,
  host: Host,
  asker: Asker = 'user',
): Promise<ResultOf<N>> {
  if (!Object.hasOwn(operations, name)) throw errorOf('no-such-operation', { name });
  const operation: Operation = operations[name];
  if (asker === 'model' && !operation.forModels) throw errorOf('user-only-operation', { name });
  const { data, error } = operation.request.safeParse(request);
  if (error) throw new InvalidField(error.issues[0]!.path.map(String), error.issues[0]!.message);
  if (asker === 'user') return (await operation.run(data, host)) as ResultOf<N>;
  const bounded = withBounds(host);
  const screened = 'source' in (data as object) ? await fromModel(data as IsolateRequest, bounded) : data;
  return (await operation.run(screened, bounded)) as ResultOf<N>;
}

/** A model may always read the toolchains' sources. No answer to a question can let it name a script. */
function withBounds({ bounds = { folders: [], programs: false }, ...host }: Host): Host {
  const sources = readManifests().flatMap(({ sourceRoot }) => sourceRoot ?? []);
  return { ...host, confirm: undefined, bounds: { ...bounds, folders: [...bounds.folders, ...sources] } };
}

/** Flags are screened for one compiler, so a request that has any is pinned to that one. */
async function fromModel(request: IsolateRequest, host: Host): Promise<IsolateRequest> {
  const source = 'report' in request.source ? { report: request.source.report } : request.source;
  const place = 'path' in source ? source.path : 'text' in source ? source.directory : undefined;
  if (place !== undefined) requireReadable(place, host);
  const compiler = request.compiler ?? (await likeliestCompiler(source, request.args, host));
  const hasFlags = request.args ?? request.reference;
  return fromStranger({ ...request, source, compiler: hasFlags ? compiler : request.compiler }, compiler);
}

async function likeliestCompiler(source: IsolateRequest['source'], args: string[] | undefined, host: Host) {
  if ('report' in source) return source.report.command.compiler;
  const read = () => readCandidates({ source, args }, (path) => requireReadable(path, host));
  return ((await reportIn(source))?.command ?? (await read())[0]!).compiler;
}
