import type { Runner } from '../base/process/runner';
import type { Host, PatchedFiles, PrepareRequest, ToolchainInfo } from '../base/protocol/operations';
import type { Toolchain } from './types';

/** All that is known of a prepared toolchain. It is saved in one step, once the tools that it names are complete. */
export interface Manifest<Details = unknown> extends Omit<ToolchainInfo, 'default' | 'sizeBytes' | 'problem'> {
  /** Names the builder that made it. */
  kind: string;
  tools: Toolchain['tools'];
  /** The tools as the last `prepare` left them, for check-fix to compare with. */
  baselineTools?: Toolchain['tools'];
  /** Changes whenever the tools do. It names the folder for their cached results. */
  buildId: string;
  baselineBuildId?: string;
  /** Tools that the last rebuild left out. The baseline's stand in for them. */
  behind?: string[];
  /** The CMake build that the tools come from, where there is one. */
  buildDirectory?: string;
  /** The installed LLVM that the rest of the tools comes from, where the user named one. */
  installPrefix?: string;
  /** In bytes, of the tools and maps in the toolchain's folder. */
  sizes?: Record<string, number>;
  notes: string[];
  /** The builder's own. */
  details: Details;
}

/** Where a component's code lies in its checkout. It is the part of the table of components that builds read. */
export interface ComponentSource {
  /** Names the component's objects in the cache. */
  name: string;
  /** The executable that runs it. */
  tool: string;
  /** All that the tool is made from. Like all paths here, they start at the source root. */
  sourceFolders: string[];
  /** Each can be instrumented on its own. One that ends in `/*` stands for each of its subfolders. */
  libraryFolders: string[];
}

export interface BuildContext {
  /** Those of the toolchain's family. */
  components: readonly ComponentSource[];
  id: string;
  /** The toolchain's folder in the cache. It exists, and is locked during `prepare` and `rebuild`. */
  directory: string;
  host: Host;
  runner: Runner;
  /** The one tool that is needed, so that a rebuild after an edit may leave the others for later. */
  only?: string;
}

export interface Edits {
  /** Relative to the source root. */
  changedFiles: string[];
  /** A unified diff. */
  patch: string;
}

export interface WithVariables {
  tool: 'opt' | 'llc';
  /** Relative to the source root. */
  source: string;
}

/** One way to get an instrumented compiler. Register it in `builders.ts`. */
export interface Builder<Details = unknown> {
  readonly kind: string;
  /** The id of the toolchain that the request asks for, or undefined if that is another builder's job. */
  claim(request: PrepareRequest): string | undefined;
  /** Resumes whatever an earlier call left in the folder, and takes away nothing that `previous` had. */
  prepare(
    request: PrepareRequest,
    previous: Manifest<Details> | undefined,
    context: BuildContext,
  ): Promise<Manifest<Details>>;
  /** Whether the tools may be behind their sources. Runs before every isolation, so it starts no process. */
  isStale(manifest: Manifest<Details>, directory: string): boolean;
  /**
   * Brings the tools up to date. Throws `CompileFailure` when an edit does not compile, and a `FaultlineError` that
   * names the file when it cannot be rebuilt.
   */
  rebuild(manifest: Manifest<Details>, context: BuildContext): Promise<Manifest<Details>>;
  /** The path of a copy of the tool in which a debugger sees that file's variables. Undefined where it has no such file. */
  withVariables?(
    manifest: Manifest<Details>,
    wanted: WithVariables,
    context: BuildContext,
  ): Promise<string | undefined>;
  /** Builds tools from these texts in place of the files on disk, and leaves the toolchain's own as they are. */
  withPatch?(
    manifest: Manifest<Details>,
    files: PatchedFiles,
    context: BuildContext,
  ): Promise<{ built: Toolchain['tools']; behind: string[] }>;
  /** How the sources differ from those of the baseline tools. */
  edits?(manifest: Manifest<Details>, context: BuildContext): Promise<Edits>;
}
