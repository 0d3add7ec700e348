// Recovers the options with which a toolchain was first prepared.
import { errorOf } from '../../base/diagnostics/errors';
import type { PrepareRequest } from '../../base/protocol/operations';
import { builders } from '../../components';
import { readManifests } from '../../toolchain/store';

/** A request that names a prepared toolchain gets the options that it was first prepared with. */
export function withOrigin({ toolchain: id, ...request }: PrepareRequest): PrepareRequest {
  if (id === undefined) return request;

  if (request.gcc || request.source || request.build || request.install)
    throw errorOf('toolchain-has-origin', { toolchain: id }).offering('prepare');
  const manifest = readManifests().find((each) => each.id === id);
  if (!manifest) throw errorOf('not-a-prepared-toolchain', { toolchain: id }).offering('prepare');
  const { family, sourceRoot: source, buildDirectory: build, installPrefix: install } = manifest;
  const origin = [{}, { source }, { source, build, install }]
    .map((options) => ({ ...options, gcc: family === 'gcc' }))
    .find((options) => builders.some((builder) => builder.claim(options) === id));
  if (!origin) throw errorOf('origin-has-moved', { toolchain: id }).offering('prepare');
  return { ...request, ...origin };
}
