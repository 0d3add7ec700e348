// Describes how to recompile parts of an existing LLVM.
import type { Diagnostic } from '../../../base/diagnostics';
import type { Digests } from '../../../toolchain/build/digests';
import type { ObjectStore } from '../../../toolchain/build/object-store';
import type { Snapshot } from '../../../toolchain/build/snapshot';
import type { BuildContext } from '../../../toolchain/builder';
import type { HostClang } from '../../../toolchain/host-clang';
import type { Tool, Toolchain } from '../../../toolchain/types';
import type { Library } from './libraries';

export interface Link {
  /** Sources of the tool that the existing build has no object for. */
  sources: string[];
  /** Objects, libraries and flags to link after ours. */
  inputs: string[];
  /** The folder that holds the existing tool's `bin`. */
  prefix: string;
}

/** A tool that is not instrumented, such as llvm-reduce. */
export type Helper =
  | { existing: Tool }
  /** Only the existing build can make it, as it needs generated files. */
  | { command: string }
  | { command: string; compiles: Map<string, string[]>; inputs: string[] };

/** How to recompile parts of one existing LLVM build, and link them in front of the rest. */
export interface Recipe {
  sourceRoot: string;
  version: string;
  clang: HostClang;
  /** Goes before the compiler, such as `['ccache']`. */
  launcher: string[];
  /** Where the compiler runs. Nothing is written there. */
  cwd: string;
  libraries: Library[];
  /** Whether the existing build compiles this file, relative to the source root. */
  builds(source: string): boolean;
  /**
   * As the existing build has them, with `-DNDEBUG` if it has no assertions. All files of one project, such as LLVM or
   * clang, share the `common` ones, and so does a precompiled header.
   */
  flagsOf(source: string): { common: string[]; own: string[] };
  /** They are impossible where the machine model's tables, which every target has, would change their layout. */
  backEndAssertions: 'present' | 'added' | 'impossible';
  /** Makes the generated headers that these sources need. */
  generate?(jobs: readonly { source: string }[], context: RecipeContext): Promise<void>;
  /**
   * The sources that the existing libraries are behind on, through their own text or a header's. Throws for a change
   * that recompiling cannot bring in.
   */
  outdatedSources(context: RecipeContext): Promise<string[]>;
  /** By tool. Absent for one that the existing build lacks. */
  links: Partial<Record<string, Link>>;
  /** What it takes to have another of the checkout's tools. Undefined where the checkout has no such tool. */
  helper?(tool: string): Promise<Helper | undefined>;
  /** The existing tools. Ours replace some, once they have been checked against them. */
  existingTools: Toolchain['tools'];
  /** Files outside the sources whose change calls for a new build. */
  watched: string[];
  notes: Diagnostic[];
}

/** A build with patched copies of some files. What is made from them is kept apart. */
export interface Overlay {
  /** The translation units that read a patched file. */
  sources: string[];
  flags: string[];
  store: ObjectStore;
  directory: string;
}

/** What all steps of one build from a recipe share. */
export interface RecipeContext extends BuildContext {
  recipe: Recipe;
  /** Those to instrument. */
  libraries: readonly Library[];
  /** The sources as they are now. */
  sources: Snapshot;
  digests: Digests;
  store: ObjectStore;
  overlay?: Overlay;
  /** In a build of the baseline: the translation units that read an edited file, and flags that give them its old text. */
  undone?: Pick<Overlay, 'sources' | 'flags'> & { copies: Map<string, string> };
}
