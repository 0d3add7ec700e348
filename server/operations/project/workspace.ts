// Runs a project's commands and its compilers in the private copy.
import { delimiter, join } from 'node:path';
import type { Session } from '../../analysis/session';
import { findProgram } from '../../base/process/find-program';
import type { ProcessResult } from '../../base/process/runner';
import type { ProjectRequest } from '../../base/protocol/requests';
import { families } from '../../components';
import { admitTools } from '../../toolchain/admit';
import type { Toolchain } from '../../toolchain/types';
import type { Drivers } from './recorder';
import { installRecorder } from './recorder';

const buildSeconds = 4 * 3600;

export class Workspace {
  /** The copy. */
  readonly tree: string;
  readonly log: string;
  private readonly env: Record<string, string>;
  private readonly drivers: Drivers;

  /** All that is under `folder` can be written by the project's commands. */
  constructor(
    readonly folder: string,
    private readonly request: ProjectRequest,
    toolchain: Toolchain,
    readonly session: Session,
  ) {
    [this.tree, this.log] = [join(folder, 'tree'), join(folder, 'commands')];
    this.drivers = families[toolchain.family].drivers(toolchain);
    admitTools(toolchain.tools, session.runner);
    const home = session.scratch.freshDirectory();
    // The path is part of what a configured build remembers, so it has to be the same when a run resumes.
    const bin = join(folder, 'bin');
    const variables = installRecorder(bin, this.log, this.drivers, request.args ?? []);
    const searched = [bin, ...(process.env.PATH ?? '').split(delimiter)];
    this.env = { ...variables, PATH: searched.join(delimiter), HOME: home, CCACHE_DISABLE: '1' };
  }

  run(
    file: string,
    args: readonly string[],
    { cwd = this.tree, seconds = buildSeconds, env = {} } = {},
  ): Promise<ProcessResult> {
    const tools = [...buildTools.flatMap((name) => findProgram(name) ?? []), this.drivers.c[0]!, this.drivers.cxx[0]!];
    return this.session.runner.run({
      file,
      args,
      cwd,
      env: { ...this.env, ...env },
      access: { role: 'project', writable: [this.folder], tools },
      limits: { seconds, memoryBytes: Infinity },
    });
  }

  /** The user's own words, which are the only ones that reach a shell. */
  command(
    name: 'build' | 'check',
    options?: { seconds?: number; env?: Record<string, string> },
  ): Promise<ProcessResult> {
    return this.run('/bin/sh', ['-c', this.request[name]], options);
  }

  driver({ isCxx, cwd }: { isCxx: boolean; cwd: string }, args: readonly string[]): Promise<ProcessResult> {
    const [file, ...own] = this.drivers[isCxx ? 'cxx' : 'c'];
    return this.run(file!, [...own, ...args], { cwd });
  }

  /** The last lines of what a command printed, with the paths that the user knows. */
  said({ stdout, stderr }: ProcessResult): string {
    return `${stdout.toString()}${stderr}`.trimEnd().split('\n').slice(-12).join('\n').replaceAll(`${this.tree}/`, '');
  }
}

/** The user may have them outside the system's folders. */
const buildTools = ['make', 'cmake', 'ctest', 'ninja', 'meson', 'pkg-config'];
