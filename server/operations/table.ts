// Lists every operation with the schemas of its request and result.
import * as z from 'zod';
import * as fixes from '../base/protocol/fixes';
import * as inspection from '../base/protocol/inspection';
import type { Host } from '../base/protocol/operations';
import { reduction, reportSchema } from '../base/protocol/report';
import * as requests from '../base/protocol/requests';
import * as results from '../base/protocol/results';
import * as verdicts from '../base/protocol/verdicts';
import { mergeResults } from './batch/merge';
import { runBatch } from './batch/run';
import { checkFix, currentEdit } from './check-fix';
import { detect } from './detect';
import { exportChoices, exportReport } from './export';
import { judgePair, readSource, runTool } from './inspect';
import { isolate } from './isolate';
import { langref } from './langref';
import { project } from './project';
import { reduce } from './reduce';
import { debugCommand, stepDiff } from './replay';
import { describeFix } from './submission/description';
import { regressionTest } from './submission/regression-test';
import {
  chooseToolchain,
  listPrepared,
  listToolchains,
  listUnfinished,
  measuredText,
  removeToolchain,
} from './toolchains/catalogue';
import { prepareAndCheck } from './toolchains/check';
import { setupChoices } from './toolchains/setup-choices';
import { toolCommand } from './toolchains/tool-command';
import { verdict } from './verdict';
import { verdictCommands } from './verdict/commands';
import { since } from './verdict/since';

export interface Operation<Request extends z.ZodType = z.ZodType, Result extends z.ZodType = z.ZodType> {
  request: Request;
  result: Result;
  /** Open to a model too, whose fields are then held to `case/trust.ts`. Otherwise only the user may ask for it. */
  forModels?: true;
  run(request: z.output<Request>, host: Host): z.output<Result> | Promise<z.output<Result>>;
}

const operation = <Request extends z.ZodType, Result extends z.ZodType>(entry: Operation<Request, Result>) => entry;

const toolchains = z.array(results.toolchainInfo);

/** All that any interface can ask for. */
export const operations = {
  detect: operation({ request: requests.reproducerSource, result: results.detection, run: detect }),
  isolate: operation({ request: requests.isolateRequest, result: reportSchema, run: isolate, forModels: true }),
  project: operation({ request: requests.projectRequest, result: reportSchema, run: project }),
  reduce: operation({ request: requests.reduceRequest, result: reduction, run: reduce, forModels: true }),
  checkFix: operation({ request: requests.checkFixRequest, result: fixes.fixResult, run: checkFix, forModels: true }),
  regressionTest: operation({
    request: requests.isolateRequest,
    result: fixes.regressionTest,
    run: regressionTest,
    forModels: true,
  }),
  currentEdit: operation({
    request: results.toolchainInfo.pick({ id: true, family: true }),
    result: z.string(),
    run: currentEdit,
  }),
  describeFix: operation({ request: fixes.describeRequest, result: z.string(), run: describeFix }),
  verdict: operation({ request: verdicts.verdictRequest, result: verdicts.verdict, run: verdict }),
  verdictCommands: operation({
    request: verdicts.commandsRequest,
    result: verdicts.verdictCommands,
    run: verdictCommands,
  }),
  since: operation({ request: requests.isolateRequest, result: verdicts.history, run: since }),
  stepDiff: operation({
    request: requests.replayRequest.extend({ step: z.int() }),
    result: results.stepDiff,
    run: stepDiff,
  }),
  debugCommand: operation({ request: requests.debugRequest, result: results.debugCommand, run: debugCommand }),
  toolCommand: operation({ request: requests.toolRequest, result: results.toolCommand, run: toolCommand }),
  runTool: operation({ request: inspection.runToolRequest, result: inspection.toolRun, run: runTool, forModels: true }),
  judgePair: operation({
    request: inspection.pairRequest,
    result: inspection.pairVerdict,
    run: judgePair,
    forModels: true,
  }),
  readSource: operation({ request: inspection.sourceRequest, result: z.string(), run: readSource, forModels: true }),
  langref: operation({
    request: requests.langrefRequest,
    result: z.array(results.langrefSection),
    run: langref,
    forModels: true,
  }),
  batch: operation({
    request: requests.batchRequest,
    result: results.batchSummary,
    run: (request, host) => runBatch(request, host, isolate),
  }),
  merge: operation({
    request: z.object({ directories: z.array(z.string()), output: z.string().optional() }),
    result: results.batchSummary,
    run: ({ directories, output }) => mergeResults(directories, output),
  }),
  exportChoices: operation({ request: z.null(), result: z.array(results.exportChoice), run: () => exportChoices }),
  exportReport: operation({
    request: requests.exportRequest,
    result: z.string(),
    run: ({ report, format }) => exportReport(report, format),
  }),
  /** Takes the workspace's folders. */
  setupChoices: operation({ request: z.array(z.string()), result: z.array(results.setupChoice), run: setupChoices }),
  prepare: operation({ request: requests.prepareRequest, result: results.toolchainInfo, run: prepareAndCheck }),
  listToolchains: operation({ request: z.null(), result: toolchains, run: () => listToolchains() }),
  preparedToolchains: operation({ request: z.null(), result: toolchains, run: listPrepared }),
  chooseToolchain: operation({ request: z.string(), result: z.void(), run: (id) => chooseToolchain(id) }),
  removeToolchain: operation({ request: z.string(), result: z.void(), run: (id) => removeToolchain(id) }),
  unfinishedToolchains: operation({
    request: z.null(),
    result: z.array(z.object({ id: z.string(), sizeBytes: z.number() })),
    run: listUnfinished,
  }),
  /** Takes one of a report's `sourceHashes`. */
  measuredText: operation({ request: z.hash('sha256'), result: z.string().optional(), run: measuredText }),
};
