// Looks up blocks and addresses in an instrumented tool's block map.
import { readFile } from 'node:fs/promises';
import { errorOf } from '../../base/diagnostics/errors';
import { floorIndex } from './binary/columns';
import { blockMapVersion, decodeMap, type MapColumns, type MapHeader } from './map-file';
import type { CodeMap, Location, SourceFunction, StackFrame } from './types';

/** What `writeBlockMap` found out about a build of ours. */
export class BlockMap implements CodeMap {
  readonly id: string;
  readonly hasBranches: boolean;
  private readonly functions: SourceFunction[];
  private readonly hashes: Map<string, string>;
  private names?: Set<string>;

  private constructor(
    header: MapHeader,
    private readonly columns: MapColumns,
  ) {
    this.id = header.id;
    this.hasBranches = header.canFlip;
    this.hashes = new Map(header.files.map(({ path, hash }) => [path, hash]));
    this.functions = header.functions.map(({ file, ...rest }) => ({ ...rest, path: header.files[file]!.path }));
  }

  static async load(mapFile: string): Promise<BlockMap> {
    const decoded = await readFile(mapFile)
      .then(decodeMap)
      .catch(() => undefined);
    if (decoded?.header.version !== blockMapVersion) {
      throw errorOf('block-map-damaged', { path: mapFile }).offering('prepare');
    }
    return new BlockMap(decoded.header, decoded.columns);
  }

  locate(block: number): Location | undefined {
    const owner = this.functionOf(block);
    const { lines, endLines } = this.columns;
    if (!owner) return undefined;
    const branchLine = this.canFlip(block) ? this.frameAt(this.branchAddress(block) + 1)?.line : undefined;
    return { path: owner.path, line: lines[block]!, endLine: endLines[block]!, branchLine, function: owner };
  }

  canFlip(block: number): boolean {
    return this.branchAddress(block) !== 0;
  }

  defines(name: string): boolean {
    return (this.names ??= new Set(this.functions.map((known) => known.name))).has(name);
  }

  sourceHash(path: string): string | undefined {
    return this.hashes.get(path);
  }

  branchAddress(block: number): number {
    return this.columns.branches[block] ?? 0;
  }

  entryBlocks(name: RegExp): number[] {
    const matching = new Set(this.functions.filter((candidate) => name.test(candidate.name)));
    return [...this.columns.entries.filter((block) => matching.has(this.functionOf(block)!))];
  }

  frameAt(returnAddress: number): StackFrame | undefined {
    // A return address lies just past the call, perhaps in the next block.
    const row = floorIndex(this.columns.rowAddresses, returnAddress - 1);
    const block = (this.columns.rowBlocks[row] ?? 0) - 1;
    const owner = this.functionOf(block);
    return owner && { function: owner.name, block, path: owner.path, line: this.columns.rowLines[row]! };
  }

  private functionOf(block: number): SourceFunction | undefined {
    const number = this.columns.functions[block];
    return number ? this.functions[number - 1] : undefined;
  }
}
