import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { wordsOf } from '../../server/base/diagnostics';
import { methods, type Answer } from '../../server/base/protocol/calls';
import type { IsolateRequest } from '../../server/base/protocol/operations';
import type { Report } from '../../server/base/protocol/report';

/** The built language server, as the editor runs it, with the kernel's account of what it uses. */
export async function startTimedServer(checkout = '.', cache = process.env.FAULTLINE_CACHE) {
  const server = spawn(process.execPath, [join(checkout, 'dist/server.js'), '--stdio'], {
    env: { ...process.env, FAULTLINE_CACHE: cache },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  connection.listen();
  await connection.sendRequest('initialize', { processId: process.pid, capabilities: {} });

  const read = (file: string) => readFileSync(`/proc/${server.pid}/${file}`, 'utf8');
  const cpuSeconds = () => {
    const [user, system, childUser, childSystem] = read('stat').split(') ')[1].split(' ').slice(11, 15).map(Number);
    return { own: (user + system) / 100, children: (childUser + childSystem) / 100 };
  };
  return {
    /** Times count from the request, so they include the start of the worker thread. */
    async isolate(params: IsolateRequest) {
      const [before, started] = [cpuSeconds(), performance.now()];
      const answer: Answer<Report> = await connection.sendRequest(methods.run, { id: 0, name: 'isolate', params });
      const [after, seconds] = [cpuSeconds(), (performance.now() - started) / 1000];
      if (answer.status !== 'done')
        throw new Error(answer.status === 'failed' ? wordsOf(answer.diagnostic) : answer.status);
      const { stats, failure } = answer.value;
      const overhead = seconds - stats.seconds;
      return {
        kind: failure.kind,
        steps: overhead + stats.secondsToSteps,
        firstHeat: overhead + stats.secondsToFirstHeat,
        seconds,
        runs: stats.compilerRuns,
        ownCpu: after.own - before.own,
        childCpu: after.children - before.children,
      };
    },
    peakMegabytes: () => Number(/VmHWM:\s+(\d+)/.exec(read('status'))[1]) / 1024,
    stop() {
      connection.dispose();
      server.kill();
    },
  };
}

export type TimedServer = Awaited<ReturnType<typeof startTimedServer>>;
