import type * as z from 'zod';
import { reportIn } from '../case/from-report';
import { fromStranger } from '../case/trust';
import { FaultlineError, InvalidField } from '../protocol/errors';
import type { Host, IsolateRequest } from '../protocol/operations';
import { readCandidates } from '../reproducer';
import { operations, type Operation } from './operations';

export type OperationName = keyof typeof operations;
export type RequestOf<N extends OperationName> = z.input<(typeof operations)[N]['request']>;
export type ResultOf<N extends OperationName> = z.output<(typeof operations)[N]['result']>;

export type Asker = 'user' | 'model';

/** The one way in for every door. The request is checked here, whatever its type says. */
export async function perform<N extends OperationName>(
  name: N,
  request: RequestOf<N>,
  host: Host,
  asker: Asker = 'user',
): Promise<ResultOf<N>> {
  if (!Object.hasOwn(operations, name)) throw new FaultlineError('bad-input', `There is no operation "${name}".`);
  const operation: Operation = operations[name];
  if (asker === 'model' && !operation.forModels) {
    throw new FaultlineError('bad-input', `Refusing ${name}: only the user can ask for it.`);
  }
  const { data, error } = operation.request.safeParse(request);
  if (error) throw new InvalidField(error.issues[0]!.path.map(String), error.issues[0]!.message);
  const isCase = asker === 'model' && 'source' in (data as object);
  return (await operation.run(isCase ? await fromModel(data as IsolateRequest) : data, host)) as ResultOf<N>;
}

/** Flags are screened for one compiler, so a request that has any is pinned to that one. */
async function fromModel(request: IsolateRequest): Promise<IsolateRequest> {
  const source = 'report' in request.source ? { report: request.source.report } : request.source;
  const compiler = request.compiler ?? (await likeliestCompiler(source, request.args));
  const hasFlags = request.args ?? request.reference;
  return fromStranger({ ...request, source, compiler: hasFlags ? compiler : request.compiler }, compiler);
}

async function likeliestCompiler(source: IsolateRequest['source'], args: string[] | undefined) {
  if ('report' in source) return source.report.command.compiler;
  return ((await reportIn(source))?.command ?? (await readCandidates({ source, args }))[0]!).compiler;
}
