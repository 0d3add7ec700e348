import type { IsolateRequest } from '../../server/protocol/operations';
import type { Services } from '../services';
import { withSettings } from '../shell/settings';
import type { Result } from './active-result';

/** The request that compiles a result's reproducer again, with the same toolchain where that still exists. */
export async function rerunRequest({ server }: Services, { request, report }: Result): Promise<IsolateRequest> {
  const toolchains = await server.call('preparedToolchains', null);
  const toolchain = toolchains.find(({ id }) => id === report.toolchain.id)?.id;
  return withSettings({ ...(request ?? (await server.call('requestFromReport', report))), toolchain });
}
