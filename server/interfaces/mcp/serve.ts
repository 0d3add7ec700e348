// The MCP server.
import throttle from 'lodash-es/throttle';
import { version } from '../../../package.json';
import { diagnostic, wordsOf } from '../../base/diagnostics';
import { FaultlineError, messageOf } from '../../base/diagnostics/errors';
import type { Bounds, Host, Progress } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { dataNotice } from '../../base/text/model-text';
import { perform } from '../../operations';
import { readOnlyTools, tools } from '../../operations/model-tools';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  Server,
  StdioServerTransport,
} from './mcp-sdk';

const progressMilliseconds = 500;

const instructions =
  'To fix an LLVM or GCC bug: isolate its reproducer, read suspect_lines, edit the source under the root that ' +
  `isolate names, and call check_fix until it accepts, last with full. Then take its regression_test. ${dataNotice}`;

/** Serves the tools on standard input and output, until the client leaves or `signal` ends it. */
export async function serve(
  bounds: Bounds,
  { signal, log, noSandbox }: Pick<Host, 'signal' | 'log' | 'noSandbox'>,
): Promise<void> {
  const server = new Server({ name: 'faultline', version }, { capabilities: { tools: {} }, instructions });
  const reports: Report[] = [];
  const running = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(tools).map(([name, { description, inputSchema }]) => ({
      name,
      description,
      inputSchema: inputSchema(),
      annotations: { readOnlyHint: readOnlyTools.has(name) },
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, call) => {
    // The protocol counts this as the client's error, and not as a result.
    if (!Object.hasOwn(tools, params.name))
      throw new McpError(
        ErrorCode.InvalidParams,
        wordsOf(diagnostic('no-such-mcp-tool', { name: params.name }), 'model'),
      );
    const progressToken = params._meta?.progressToken;
    // Each stage counts from zero again, and the protocol's number may only grow.
    let count = 0;
    const progress = throttle(({ stage, detail }: Progress) => {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++count, message: detail ? `${stage} (${detail})` : stage };
      call.sendNotification({ method: 'notifications/progress', params: update }).catch(() => undefined);
    }, progressMilliseconds);
    const host: Host = { signal: call.signal, progress, log, bounds, noSandbox };
    const answer = (async () => {
      return tools[params.name]!.call(params.arguments, {
        ask: (name, request) => perform(name, request, host, 'model'),
        folder: bounds.folders[0],
        reports,
      });
    })();
    running.add(answer);
    try {
      const { text, data } = await answer;
      return { content: [{ type: 'text', text }], structuredContent: data };
    } catch (error) {
      if (error instanceof Error && !(error instanceof FaultlineError)) log(error.stack ?? error.message);
      const text = error instanceof FaultlineError ? wordsOf(error.diagnostic, 'model') : messageOf(error);
      return { content: [{ type: 'text', text }], isError: true };
    } finally {
      progress.cancel();
      running.delete(answer);
    }
  });

  const left = new Promise((resolve) => {
    process.stdin.once('end', resolve);
    signal.addEventListener('abort', resolve);
  });
  await server.connect(new StdioServerTransport());
  await left;
  // Closing cancels the calls, which then remove their processes and files.
  await server.close();
  await Promise.allSettled(running);
}
