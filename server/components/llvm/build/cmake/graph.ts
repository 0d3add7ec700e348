// Reads Ninja's build graph, to find the objects of each tool.
import { relative, resolve } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { findProgram } from '../../../../base/process/find-program';
import type { Runner } from '../../../../base/process/runner';
import { readCmakeCache } from './cache';
import { parseLinkCommand } from './commands';

/** One entry of a compilation database, by its absolute output. */
export type Graph = Map<string, { command: string; file: string }>;

export interface ToolParts {
  /** By source, relative to the source root for LLVM's own files. */
  objects: Map<string, { path: string; command: string }>;
  /** Libraries from outside the build, and flags. */
  external: string[];
}

export function ninjaOf(build: string): string {
  const ninja = findProgram(readCmakeCache(build)?.get('CMAKE_MAKE_PROGRAM') ?? 'ninja', 'ninja');
  if (ninja) return ninja;
  throw errorOf('ninja-missing', { build });
}

/** This ninja tool only reads, and `-x` spells out what would go into response files. */
export async function readGraph(build: string, runner: Runner): Promise<Graph> {
  const text = await runner.output({ file: ninjaOf(build), args: ['-t', 'compdb', '-x'], cwd: build });
  const entries = JSON.parse(text) as { command: string; file: string; output: string }[];
  return new Map(entries.flatMap((entry) => (entry.command ? [[resolve(build, entry.output), entry] as const] : [])));
}

/**
 * Follows a tool's link through the build's own archives and shared libraries, down to the objects. So static,
 * BUILD_SHARED_LIBS and LLVM_LINK_LLVM_DYLIB builds all come out the same.
 */
export function partsOf(executable: string, graph: Graph, build: string, sourceRoot: string): ToolParts {
  const objects: ToolParts['objects'] = new Map();
  const external = new Set<string>();
  const reached = new Set([executable]);
  for (const path of reached) {
    const edge = graph.get(path);
    if (!edge) external.add(path);
    else if (path.endsWith('.o')) {
      objects.set(relative(sourceRoot, resolve(build, edge.file)), { path, command: edge.command });
    } else if (edge.command.includes('cmake_symlink_library')) reached.add(resolve(build, edge.file));
    else {
      const { files, flags } = parseLinkCommand(edge.command, path, build);
      files.forEach((file) => reached.add(file));
      flags.forEach((flag) => external.add(flag));
    }
  }
  return { objects, external: [...external] };
}
