import { checkFix } from '../checkfix';
import { isolate } from '../isolate';
import { debugCommand, stepDiff } from '../replay';
import type { Host } from '../protocol/operations';
import type { Call, OperationName, ParamsOf, ResultOf } from '../protocol/requests';
import { reduce } from '../reduce';
import { chooseToolchain, listToolchains, prepare, removeToolchain } from '../toolchain';
import { infoOf } from '../toolchain/catalogue';
import { readDefault, readManifests } from '../toolchain/store';
import { detect } from './detect';
import { exportChoices, exportInFormat } from './export-choices';
import { requestFromReport } from './request-from-report';
import { setupChoices } from './setup-choices';

type Handlers = { [N in OperationName]: (params: ParamsOf<N>, host: Host) => ResultOf<N> | Promise<ResultOf<N>> };

const handlers: Handlers = {
  detect,
  isolate,
  requestFromReport,
  stepDiff: ({ report, step, options }, host) => stepDiff(report, step, options, host),
  debugCommand: ({ report, options }, host) => debugCommand(report, options, host),
  reduce,
  checkFix,
  exportChoices,
  exportReport: ({ report, format, reduction }) => exportInFormat(report, format, reduction),
  setupChoices,
  prepare,
  listToolchains: () => listToolchains(),
  preparedToolchains: () => readManifests().map((each) => infoOf(each, readDefault(each.family) === each.id)),
  chooseToolchain,
  removeToolchain,
};

export function perform<N extends OperationName>({ name, params }: Call<N>, host: Host): unknown {
  if (!Object.hasOwn(handlers, name)) throw new Error(`The server has no operation "${name}".`);
  return handlers[name](params, host);
}
