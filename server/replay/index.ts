import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compilerNamed } from '../compilers';
import { FaultlineError } from '../protocol/errors';
import type { DebugCommand, Host, RunOptions, StepDiff } from '../protocol/operations';
import type { Report } from '../protocol/report';
import { safeFlags } from '../reproducer/flags';
import { cacheDirectory, writeAtomically } from '../storage/cache';
import { listToolchains, resolveToolchain } from '../toolchain';
import { withSession, type Session } from '../session';

/** The code before and after a step. Causal steps are shown in the pruned sequence, and the others in the whole one. */
export function stepDiff(report: Report, stepId: number, options: RunOptions, host: Host): Promise<StepDiff> {
  return withSession(options, host, async (session) => {
    const subject = await reopen(report, session);
    const step = report.steps.find(({ id }) => id === stepId);
    if (!step) throw new FaultlineError('bad-input', `The report has no step ${stepId}.`);
    return subject.stepDiff(stepId, step.role === 'pruned' ? subject.steps.map(({ id }) => id) : keptSteps(report));
  });
}

/** The shortest failing command, with its input copied to the cache so that it outlives this call. */
export function debugCommand(report: Report, options: RunOptions, host: Host): Promise<DebugCommand> {
  return withSession(options, host, async (session) => {
    const whole = await reopen(report, session);
    const steps = keptSteps(report);
    const guilty = report.steps.find(({ role }) => role === 'guilty');
    const subject = (guilty && (await whole.stageOf?.(guilty.id, steps))) ?? whole;
    const { file, args } = subject.command({ steps });
    const cwd = join(cacheDirectory(), 'debug');
    const keep = async (arg: string) => {
      if (!arg.startsWith(session.scratch.directory)) return arg;
      const kept = join(cwd, arg.slice(session.scratch.directory.length));
      await writeAtomically(kept, await readFile(arg).catch(() => ''));
      return kept;
    };
    return { program: file, args: await Promise.all(args.map(keep)), cwd };
  });
}

function keptSteps({ steps }: Report): number[] {
  return steps.filter(({ role }) => role !== 'pruned').map(({ id }) => id);
}

/** A report may come from anyone, so its flags are screened again and it never names a program. */
async function reopen({ reproducer, command, toolchain: measured, steps }: Report, session: Session) {
  const compiler = compilerNamed(command.compiler);
  const isHere = (await listToolchains()).some(({ id }) => id === measured.id);
  const id = isHere ? measured.id : session.options.toolchain;
  const toolchain = await resolveToolchain({ id, family: compiler.family }, session.host);
  const { name, language, text, origin } = reproducer;
  const content = Buffer.from(text, language === 'bc' ? 'base64' : 'utf8');
  const args = safeFlags(command.compiler, command.args);
  const source = { name, language, content, origin, compiler: command.compiler, args, notes: [] };
  const subject = await compiler.open(source, args, toolchain, session);
  const match = [subject, subject.fallback?.()].find((candidate) =>
    candidate?.steps.every((step, index) => step.name === steps[index]?.name),
  );
  if (match) return match;
  const message = `Toolchain ${toolchain.id} runs other steps than this report lists. Isolate the reproducer again.`;
  throw new FaultlineError('setup', message);
}
