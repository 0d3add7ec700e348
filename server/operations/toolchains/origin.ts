import { FaultlineError } from '../../base/diagnostics/errors';
import type { PrepareRequest } from '../../base/protocol/operations';
import { builders } from '../../components/builders';
import { readManifests } from '../../toolchain/store';

/** A request that names a prepared toolchain gets the options that it was first prepared with. */
export function withOrigin({ toolchain: id, ...request }: PrepareRequest): PrepareRequest {
  if (id === undefined) return request;
  const refuse = (message: string) => new FaultlineError('bad-input', message, 'prepare');
  if (request.gcc || request.source || request.build || request.install) {
    throw refuse(`${id} remembers where it came from. With --toolchain, give only --libraries or --backend.`);
  }
  const manifest = readManifests().find((each) => each.id === id);
  if (!manifest) throw refuse(`There is no prepared toolchain "${id}". Leave out --toolchain to prepare a new one.`);
  const { family, sourceRoot: source, buildDirectory: build, installPrefix: install } = manifest;
  const origin = [{}, { source }, { source, build, install }]
    .map((options) => ({ ...options, gcc: family === 'gcc' }))
    .find((options) => builders.some((builder) => builder.claim(options) === id));
  if (!origin) throw refuse(`The checkout or the build of ${id} has moved. Prepare it again with --source.`);
  return { ...request, ...origin };
}
