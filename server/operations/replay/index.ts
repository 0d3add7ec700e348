// Runs steps of a stored report again, for a diff or for a debugger.
import { statSync } from 'node:fs';
import { cp, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Session } from '../../analysis/session';
import { stageOf } from '../../analysis/stages/chain';
import { openChain } from '../../analysis/stages/open';
import { neverRan } from '../../analysis/stages/unfinished';
import { errorOf } from '../../base/diagnostics/errors';
import type { DebugCommand, DebugRequest, Host, ReplayRequest, StepDiff } from '../../base/protocol/operations';
import { cacheDirectory, writeAtomically } from '../../base/storage/cache';
import { compilerNamed } from '../../components';
import { filesOfReport } from '../../input/case/files';
import { reproducerOf } from '../../input/case/from-report';
import { screenFlags } from '../../input/flags';
import type { Toolchain } from '../../toolchain/types';
import { withSession } from '../session';
import { resolveToolchain, toolchainOfReport } from '../toolchains/resolve';
import { toolWithVariables } from '../toolchains/variables';
import { matchSteps, type MatchedSteps } from './match-steps';

const sessionOptions = (request: ReplayRequest, host: Host) => ({
  ...request.options,
  files: filesOfReport(request, {}, host),
});

/** The code before and after a step. Causal steps are shown in the pruned sequence, and the others in the whole one. */
export function stepDiff(request: ReplayRequest & { step: number }, host: Host): Promise<StepDiff> {
  return withSession(sessionOptions(request, host), host, async (session) => {
    const { chain, stored, kept } = await reopen(request, session);
    const step = stored.get(request.step);
    if (!step) throw errorOf('no-such-step', { step: request.step });
    const steps = step.role === 'pruned' ? chain.whole.steps.map(({ id }) => id) : kept;
    const stage = await stageOf(chain, step.id, steps);
    const { kind, firstShownAt = -1 } = request.report.failure;
    const failing = stored.get(firstShownAt)?.id ?? Infinity;
    const isPastFailure = kind !== 'miscompilation' && stage.steps.every(({ id }) => id > failing);
    return isPastFailure ? neverRan('.ll') : stage.stepDiff(step.id, steps);
  });
}

/** The shortest failing command, with its input copied to the cache so that it outlives this call. */
export function debugCommand(request: DebugRequest, host: Host): Promise<DebugCommand> {
  return withSession(sessionOptions(request, host), host, async (session) => {
    const { chain, stored, kept: steps, toolchain } = await reopen(request, session);
    const guilty = [...stored.values()].find(({ role }) => role === 'guilty');
    const stage = guilty ? await stageOf(chain, guilty.id, steps) : chain.first;
    const { file, args: whole } = stage.command({ steps });
    const args = replayArgs(request, session) ?? whole;
    const cwd = join(cacheDirectory(), 'debug');
    const { directory } = session.scratch;
    const keep = async (arg: string) => {
      const path = arg.includes(directory) ? arg.slice(arg.indexOf(directory)) : undefined;
      if (!path) return arg;
      const kept = join(cwd, path.slice(directory.length));
      // A folder holds the case's headers.
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) await copyHeaders(path, directory, cwd);
      else await writeAtomically(kept, await readFile(path).catch(() => ''));
      return arg.replace(path, () => kept);
    };
    const kept = [];
    for (const arg of args) kept.push(await keep(arg));
    const tool = (['opt', 'llc'] as const).find((name) => toolchain.tools[name]?.path === file);
    const source = request.path;
    const withVariables = tool && source && (await toolWithVariables(toolchain.id, { tool, source }, host));
    return { program: withVariables || file, args: kept, cwd };
  });
}

/** The explanation counts a line's executions in its own replay, which starts just before the guilty step. */
function replayArgs({ report, own }: ReplayRequest, { scratch }: Session): string[] | undefined {
  const replay = report.explanation?.replay;
  if (replay?.compiler !== 'opt' && replay?.compiler !== 'llc') return undefined;
  const { args } = screenFlags(replay.compiler, replay.args, { trusted: own ?? false });
  const input = scratch.store(replay.input, replay.extension === '.mir' ? '.mir' : '.ll');
  return [...args, ...(replay.compiler === 'opt' ? ['-S'] : ['-o', '-']), input];
}

function copyHeaders(path: string, scratch: string, target: string): Promise<void> {
  const [top] = relative(scratch, path).split('/');
  return cp(join(scratch, top!), join(target, top!), { recursive: true });
}

/** Nothing is judged here, so a report's script and runner are not needed. */
async function reopen(request: ReplayRequest, session: Session): Promise<MatchedSteps & { toolchain: Toolchain }> {
  const { report } = request;
  const reproducer = reproducerOf(request);
  const id = (await toolchainOfReport(report, session.host)) ?? session.options.toolchain;
  const toolchain = await resolveToolchain({ id, family: compilerNamed(reproducer.compiler).family }, session.host);
  const chain = await openChain(reproducer, reproducer.args!, toolchain, session);
  const match = matchSteps(report.steps, chain) ?? (chain.literal && matchSteps(report.steps, chain.literal()));
  if (match) return { ...match, toolchain };
  throw errorOf('other-steps', { toolchain: toolchain.id });
}
