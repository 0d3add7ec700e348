// Numbers the lines of a coverage build.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import type { RunContext } from '../../../base/process/context';
import { cacheDirectory, readJson, sha256, writeJson } from '../../../base/storage/cache';
import type { CodeMap, Location, SourceFunction, StackFrame } from '../types';
import type { CoverageBuild, Exporter } from './build-facts';
import { readLayout, type FileLayout } from './layout';

/** Raise it when a layout's content changes. */
const layoutVersion = 1;

/** Numbers the ranked lines of a coverage build, by path and then by line. */
export class LineMap implements CodeMap {
  private readonly lines: number[] = [];
  private readonly owners: SourceFunction[] = [];
  /** By each spelling of a path, then by line. Blocks count from 1 here; 0 marks a line that is not ranked. */
  private readonly blocksByLine = new Map<string, Uint32Array>();
  private readonly firstBlocks = new Map<string, number[]>();
  private readonly hashes = new Map<string, string | undefined>();

  constructor(
    readonly id: string,
    files: readonly FileLayout[],
  ) {
    for (const { path, spellings, hash, functions } of files) {
      const blocks = new Uint32Array(functions.at(-1)!.endLine + 1);
      for (const spelling of [path, ...spellings]) this.blocksByLine.set(spelling, blocks);
      this.hashes.set(path, hash);
      for (const { name, line, endLine, rankedLines } of functions) {
        const owner = { name, path, line, endLine };
        if (rankedLines.length) this.firstBlocks.set(name, [...(this.firstBlocks.get(name) ?? []), this.size]);
        for (const ranked of rankedLines) {
          this.lines.push(ranked);
          blocks[ranked] = this.owners.push(owner);
        }
      }
    }
  }

  get size(): number {
    return this.lines.length;
  }

  /** The files whose lines may have moved since the build. */
  get editedFiles(): string[] {
    return [...this.hashes].flatMap(([path, hash]) => (hash ? [] : [path]));
  }

  locate(block: number): Location | undefined {
    const owner = this.owners[block];
    return owner && { path: owner.path, line: this.lines[block]!, endLine: this.lines[block]!, function: owner };
  }

  canFlip(): boolean {
    return false;
  }

  sourceHash(path: string): string | undefined {
    return this.hashes.get(path);
  }

  ranks(file: string): boolean {
    return this.blocksByLine.has(file);
  }

  blockAt(file: string, line: number): number | undefined {
    const number = this.blocksByLine.get(file)?.[line];
    return number ? number - 1 : undefined;
  }

  /** Without debug information a frame has only a name, and stands for the start of the one function so named. */
  frameOf(name: string, position?: { file: string; line: number }): StackFrame {
    const named = this.firstBlocks.get(name) ?? [];
    const inFile = named.find((block) => position?.file.endsWith(this.owners[block]!.path.replace(/.*\//, '')));
    const exact = position && this.blockAt(this.owners[inFile ?? -1]?.path ?? position.file, position.line);
    const inOneFile = new Set(named.map((block) => this.owners[block]!.path)).size === 1;
    const block = exact ?? inFile ?? (inOneFile ? named[0] : undefined);
    const location = block === undefined ? undefined : this.locate(block);
    if (!location) return { function: name };
    return { function: location.function.name, block, path: location.path, line: location.line };
  }
}

/** Reading the layout takes as long as a run's coverage does, or longer, so it is kept until the build changes. */
export async function loadLineMap(build: CoverageBuild, exporter: Exporter, session: RunContext): Promise<LineMap> {
  const stamps = build.binaries.map((binary) => statSync(binary)).map(({ size, mtimeMs }) => [size, mtimeMs]);
  const stamp = sha256(JSON.stringify([layoutVersion, stamps]));
  const path = join(cacheDirectory(), 'line-maps', `${sha256(JSON.stringify(build)).slice(0, 16)}.json`);
  const stored = readJson<{ stamp: string; id: string; files: FileLayout[] }>(path);
  if (stored?.stamp === stamp) return new LineMap(stored.id, stored.files);

  session.host.progress({ stage: 'Reading the coverage build', detail: 'once for each build' });
  const files = await readLayout(build, exporter, session);
  if (!files.length) {
    throw errorOf('coverage-of-other-source', { executable: build.binaries[0]!, root: build.sourceRoot }).offering(
      'prepare',
    );
  }
  const id = sha256(JSON.stringify([stamp, files.map(({ path, functions }) => [path, functions])])).slice(0, 16);
  await writeJson(path, { stamp, id, files });
  return new LineMap(id, files);
}
