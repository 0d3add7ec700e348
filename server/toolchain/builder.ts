// The interface between the cache of toolchains and the code that builds each kind.
import type { Diagnostic } from '../base/diagnostics';
import type { Runner } from '../base/process/runner';
import type { Host, MergeBase, PatchedFiles, PrepareRequest, ToolchainInfo } from '../base/protocol/operations';
import type { Toolchain } from './types';

/** All that is known of a prepared toolchain. It is saved in one step, once the tools that it names are complete. */
export interface Manifest<Details = unknown> extends Omit<ToolchainInfo, 'default' | 'sizeBytes' | 'problem' | 'lost'> {
  /** Names the builder that made it. */
  kind: string;
  tools: Toolchain['tools'];
  /** The tools without the user's edit, for check-fix to compare with. */
  baselineTools?: Toolchain['tools'];
  /** Changes whenever the tools do. It names the folder for their cached results. */
  buildId: string;
  /** Present wherever `baselineTools` is. */
  baselineBuildId?: string;
  /** The baseline has moved, and its tools are not built until they are needed. */
  isBaselineBehind?: boolean;
  /** An isolation instruments the libraries that it needs. */
  onDemand?: boolean;
  /** The `option` of each component that was asked for. */
  components?: string[];
  /** Tools that the last rebuild left out. The baseline's stand in for them. */
  behind?: string[];
  /** The CMake build that the tools come from, where there is one. */
  buildDirectory?: string;
  /** The installed LLVM that the rest of the tools comes from, where the user named one. */
  installPrefix?: string;
  /** In bytes, of the tools and maps in the toolchain's folder. */
  sizes?: Record<string, number>;
  notes: Diagnostic[];
  /** What the toolchain was found unable to do. */
  lost?: Diagnostic[];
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
  /** Too large to instrument whole. Each source below these is a library, which is added by name or when a failure needs it. */
  onDemandFolders?: string[];
  /** The one of `sourceFolders` that holds the tool's own sources. They are not ranked. */
  toolFolder?: string;
  /** Every build must have its tool, and its libraries are instrumented where a request names none. */
  isPrimary?: boolean;
  /**
   * The option of `prepare` that adds it, which is also its folder in the checkout, and starts its libraries' names.
   * Until then, a toolchain neither builds nor watches its sources.
   */
  option?: string;
  /** What Debian's LLVM needs for it, with `N` for the major version. */
  debianPackages?: string[];
  /** Patterns for `-fsanitize-coverage-ignorelist`, for its own accessors and containers. */
  unmeasuredFunctions?: string[];
  /** Its tool reads its own arguments, and finds these folders beside its `bin`. */
  ownDriver?: { folders: string[] };
  /** The other components, by name, whose libraries keep their coverage in this tool. */
  alsoCovers?: string[];
  /** Matches the static libraries that the tool needs from an installation, other than LLVM's own. */
  archives?: RegExp;
  /** Where an installation has this static library, at most `main` is left to compile of the tool's sources. */
  driver?: { archive: string; main?: string };
  /** By file, edits that keep its classes at their release layout where they gain assertions. */
  releaseLayout?: Record<string, [pattern: RegExp, replacement: string]>;
  /** Assertions change the layout of its tables, unless the existing build has LLVM_ENABLE_DUMP. */
  assertionsNeedDump?: boolean;
  /** Its tool is linked with origins.cpp, which records the code that changes each instruction. */
  tracesOrigins?: boolean;
  /** Runs on which a relinked tool must print what the existing one does. The input is a sample of IR by default. */
  selfCheck?: { runs: string[][]; input?: string };
}

export type Components = readonly ComponentSource[];

export interface BuildContext {
  /** Those of the toolchain's family. */
  components: Components;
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
  /** Where the edits start from. Absent where that is the last `prepare`. */
  mergeBase?: MergeBase;
}

export interface Helpers {
  tools: Toolchain['tools'];
  lacking: Record<string, string>;
}

export type FindHelpers = (names: string[], mostFiles?: number) => Promise<Helpers>;

export interface WithVariables {
  tool: string;
  /** Relative to the source root. */
  source: string;
}

/** One way to get an instrumented compiler. Its `Family` lists it. */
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
  /** Brings the baseline's tools up to date, and leaves the others as they are. Absent where the baseline never moves. */
  rebuildBaseline?(manifest: Manifest<Details>, context: BuildContext): Promise<Manifest<Details>>;
  /**
   * Finds or builds tools that need no coverage. One is `lacking`, with the command that makes it, if it needs generated
   * files or more than `mostFiles` compiles.
   */
  helpers?(
    manifest: Manifest<Details>,
    wanted: { names: readonly string[]; mostFiles?: number },
    context: BuildContext,
  ): Promise<Helpers>;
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
