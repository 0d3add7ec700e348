// Confines the processes of one operation. docs/reference/safety.md says what that guarantees.
import { readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { errorOf, type FaultlineError } from '../../diagnostics/errors';
import type { SandboxSettings } from '../../protocol/operations';
import { findProgram } from '../find-program';
import type { Command, ProcessResult } from '../spawn';
import { commandLineOf } from './command-line';
import { denialsInComplaint, denialsInLog } from './denials';
import { findMechanism } from './mechanism';
import { compilerBehind, installationOf, librariesOf } from './paths';
import { driverHelpers, policies, systemSearchPath, type Role } from './policy';
import { allows, viewOf, type View } from './view';

/** What one command needs beyond the system's files and the toolchains. */
export interface Access {
  /** A compiler's, by default. */
  role?: Role;
  readable?: readonly string[];
  writable?: readonly string[];
  /** Programs of the user's that it starts. */
  tools?: readonly string[];
  /** An unused path, out of the command's reach, where the supervisor can log what it denies. */
  log?: string;
}

/** One command's place in the sandbox. */
export interface Confinement {
  /** The words that go before the command's own. */
  prefix: string[];
  /** All that it gets of our environment. */
  env: Record<string, string>;
  /** Says what the run was denied. Throws where the sandbox itself failed, which must not pass for a verdict. */
  denialsOf(result?: ProcessResult): string[];
}

/** The case's sources and the scratch folder, for the roles that share files. */
interface SharedFiles {
  readable: readonly string[];
  writable: readonly string[];
}

const ownFailure = { status: 125, message: /^faultline-sandbox: /m };

export class Sandbox {
  /** What compilers and linkers have been denied so far. */
  readonly deniedToTools = new Set<string>();
  private readonly toolFiles = new Set<string>();
  private readonly libraries = new Map<string, Promise<string[]>>();
  private readonly views = new Map<string, View>();
  private readonly helpers = driverHelpers.flatMap((name) => findProgram(name) ?? []);
  /** A toolchain may not start without it. */
  private readonly libraryPath = process.env.LD_LIBRARY_PATH;

  constructor(private readonly shared: SharedFiles) {
    this.admit(
      this.helpers,
      this.libraryPath?.split(delimiter).filter((path) => path.startsWith('/')),
    );
  }

  /** Lets every later process read these programs' installations, and these paths. */
  admit(programs: readonly string[], paths: readonly string[] = []): void {
    const unseen = programs.filter((program) => !this.toolFiles.has(program));
    for (const path of [...unseen.flatMap(installationOf), ...paths]) this.toolFiles.add(path);
  }

  /** Whether a compiler can read it. */
  shows(path: string): boolean {
    return allows(this.viewFor('compiler', [], []), 'read', path);
  }

  /** `program` is the path of the command's file. */
  async confine(program: string, { access = {}, args, cwd = '/' }: Command): Promise<Confinement> {
    const { role = 'compiler', readable = [], writable = [], log } = access;
    const tools = [...(access.tools ?? []), ...compilerBehind(program)];
    const trusted = role === 'program' ? tools : [program, ...tools];
    const [mechanism, ...libraries] = await Promise.all([
      findMechanism(),
      ...trusted.map((it) => this.librariesOf(it)),
    ]);
    this.admit(trusted, libraries.flat());
    const view = this.viewFor(role, readable, writable);
    const searched = [...[...tools, ...(role === 'program' ? [] : this.helpers)].map(dirname), ...systemSearchPath];
    return {
      prefix: commandLineOf(mechanism, view, { cwd, log }),
      env: {
        PATH: [...new Set(searched)].join(delimiter),
        ...(this.libraryPath && { LD_LIBRARY_PATH: this.libraryPath }),
        // A distribution's gcc may be a link to ccache, which would miss its home.
        ...(role !== 'program' && { CCACHE_DISABLE: '1' }),
      },
      denialsOf: (result) => {
        if (result?.exitCode === ownFailure.status && ownFailure.message.test(result.stderr))
          throw failureOf(result.stderr);
        const records = log ? takeLog(log).split('\0') : [];
        const failure = records.find((record) => record.startsWith('f'));
        if (failure) throw failureOf(failure.slice(1));
        if (log) return denialsInLog(records, view, mechanism, cwd);
        const denials = result?.exitCode ? denialsInComplaint(result.stderr, view, args, cwd) : [];
        for (const denial of denials) this.deniedToTools.add(denial);
        return denials;
      },
    };
  }

  /** Starts on what the tool's first run would have to wait for. */
  expect(tool: string): void {
    if (this.libraries.has(tool)) return;
    // That run asks again, and gets the error.
    findMechanism().catch(() => undefined);
    void this.librariesOf(tool);
  }

  private librariesOf(tool: string): Promise<string[]> {
    return this.libraries.get(tool) ?? this.libraries.set(tool, librariesOf(tool)).get(tool)!;
  }

  private viewFor(role: Role, readable: readonly string[], writable: readonly string[]): View {
    const { shared } = this;
    if (!policies[role].sharesFiles) return viewOf(role, [...this.toolFiles, ...readable], writable);
    const key = JSON.stringify([role, this.toolFiles.size, readable, writable]);
    if (!this.views.has(key)) {
      const read = [...this.toolFiles, ...shared.readable, ...readable];
      this.views.set(key, viewOf(role, read, [...shared.writable, ...writable]));
    }
    return this.views.get(key)!;
  }
}

/** Undefined where the user has turned the sandbox off. */
export const sandboxFor = ({ noSandbox }: SandboxSettings, shared: SharedFiles = { readable: [], writable: [] }) =>
  noSandbox ? undefined : new Sandbox(shared);

function failureOf(printed: string): FaultlineError {
  const said = printed.trim().split('\n')[0]!.slice(0, 300);
  return errorOf('sandbox-failed', { said });
}

function takeLog(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // A test script need not run the program.
    return '';
  } finally {
    rmSync(path, { force: true });
  }
}
