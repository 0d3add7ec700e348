// Maps each block of an instrumented executable to its function, lines and branch.
import { dirname } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import type { Runner } from '../../base/process/runner';
import { sha256, writeAtomically } from '../../base/storage/cache';
import { branchFinders } from './binary/branches';
import { Column } from './binary/columns';
import { Elf, readWord } from './binary/elf';
import { readLineTable } from './binary/line-table';
import { linesOfBlock } from './block-lines';
import { plainFunctionName } from './function-name';
import { blockMapVersion, encodeMap, type MapHeader } from './map-file';
import { patternFinder, type Pattern } from './patterns';
import { isSelfCheck, sourceFileReader, type SourceFile } from './source-files';

interface BlockMapRequest {
  executable: string;
  sourceRoot: string;
  mapFile: string;
  /** Whether code in this file is worth ranking. */
  include(relativePath: string): boolean;
}

/** The part of one compiled function that comes from one source file, or from one pattern in it. */
interface Piece {
  mangledName: string;
  file: SourceFile;
  pattern?: Pattern;
  line: number;
  endLine: number;
  blocks: number[];
}

const pcEntrySize = 16;
const staticInitializer = /^(_GLOBAL__|__cxx_global_)/;

/** Works out each block's function, lines and branch, once per build. */
export async function writeBlockMap(request: BlockMapRequest, runner: Runner): Promise<void> {
  const { findBranch, text, pcs, symbols, table } = await Elf.with(request.executable, readExecutable);

  const files = table.paths.map(sourceFileReader(request.sourceRoot, dirname(request.executable), request.include));

  const blockCount = pcs.length / pcEntrySize;
  const addressOf = (block: number) => readWord(pcs, block * pcEntrySize);
  const lines = new Uint32Array(blockCount);
  const endLines = new Uint32Array(blockCount);
  const branches = new Uint32Array(blockCount);
  const entries = new Column();
  const rows = { addresses: new Column(), blocks: new Column(), lines: new Column() };
  const addRow = (address: number, block: number, line: number) => {
    rows.addresses.push(address);
    rows.blocks.push(block);
    rows.lines.push(line);
  };
  const pieces: Piece[] = [];
  const patternFinders = new Map([...new Set(files)].map((file) => [file, file && patternFinder(file)]));

  for (const { entry, next } of compiledFunctions(pcs).sort((a, b) => addressOf(a.entry) - addressOf(b.entry))) {
    const symbol = symbols.get(addressOf(entry));
    const mangledName = symbol?.mangledName();
    if (!symbol || !mangledName || staticInitializer.test(mangledName)) continue;
    const functionEnd = addressOf(entry) + symbol.size;
    const blocks = Array.from({ length: next - entry }, (_, index) => entry + index)
      .filter((block) => addressOf(block) >= addressOf(entry) && addressOf(block) < functionEnd)
      .sort((a, b) => addressOf(a) - addressOf(b));
    const starts = blocks.map(addressOf);
    const startSet = new Set(starts);
    const piecesBySource = new Map<SourceFile | Pattern, Piece>();

    blocks.forEach((block, index) => {
      const [start, end] = [starts[index]!, starts[index + 1] ?? functionEnd];
      const branch = findBranch?.(text, start, end, startSet) ?? 0;
      const found = linesOfBlock(table, files, start, end, branch !== 0);
      if (!found) return addRow(start, 0, 0);
      const { file, line, endLine } = found;
      lines[block] = line;
      endLines[block] = endLine;
      branches[block] = isSelfCheck(file, found.lastLine) ? 0 : branch;
      found.rows.forEach((row, at) => {
        if (row.line !== found.rows[at - 1]?.line) addRow(at === 0 ? start : row.address, block + 1, row.line);
      });
      const pattern = patternFinders.get(file)?.(line);
      const extent = { line: pattern?.line ?? line, endLine: pattern?.endLine ?? endLine };
      const piece = piecesBySource.get(pattern ?? file) ?? { mangledName, file, pattern, ...extent, blocks: [] };
      piece.line = Math.min(piece.line, line, block === entry && !pattern ? found.rows[0]!.line : line);
      piece.endLine = Math.max(piece.endLine, endLine);
      piece.blocks.push(block);
      piecesBySource.set(pattern ?? file, piece);
    });
    addRow(functionEnd, 0, 0);
    if (lines[entry]) entries.push(entry);
    pieces.push(...piecesBySource.values());
  }

  if (pieces.length === 0) {
    throw errorOf('block-map-empty', { executable: request.executable, root: request.sourceRoot });
  }

  const functions = new Uint32Array(blockCount);
  const sources = mergePieces(pieces, await demangle(pieces, runner), functions);
  const id = sha256(sha256(pcs) + sha256(text.data) + blockMapVersion).slice(0, 16);
  const columns = { functions, lines, endLines, branches, entries: entries.values() };
  const [rowAddresses, rowBlocks, rowLines] = [rows.addresses.values(), rows.blocks.values(), rows.lines.values()];
  const header = { version: blockMapVersion, id, canFlip: findBranch !== undefined, ...sources };
  await writeAtomically(request.mapFile, encodeMap(header, { ...columns, rowAddresses, rowBlocks, rowLines }));
}

async function readExecutable(elf: Elf) {
  const text = await elf.section('.text');
  return {
    findBranch: branchFinders[elf.machine],
    text,
    pcs: (await elf.section('__sancov_pcs')).data,
    symbols: await elf.functionsByAddress(),
    table: readLineTable((await elf.section('.debug_line')).data, text.address),
  };
}

/** The table pairs each block's address with a flag that marks the first block of a function. */
function compiledFunctions(pcs: Buffer): { entry: number; next: number }[] {
  const entries: number[] = [];
  for (let at = 0; at < pcs.length; at += pcEntrySize) if (pcs[at + 8]! & 1) entries.push(at / pcEntrySize);
  return entries.map((entry, index) => ({ entry, next: entries[index + 1] ?? pcs.length / pcEntrySize }));
}

async function demangle(pieces: Piece[], runner: Runner): Promise<string[]> {
  const input = pieces.map((piece) => `${piece.mangledName}\n`).join('');
  const output = await runner.output({ file: 'c++filt', args: ['--no-params', '--no-recurse-limit'], input });
  return output.split('\n').map((name, index) => pieces[index]?.pattern?.name ?? plainFunctionName(name));
}

/** Pieces that share a name and overlap are one function: its lambdas, and the instances of a template. */
function mergePieces(pieces: Piece[], names: string[], functionOfBlock: Uint32Array) {
  const fileIndexes = new Map<SourceFile, number>();
  const functions: MapHeader['functions'] = [];
  const latest = new Map<string, number>();
  const order = pieces.map((_, index) => index).sort((a, b) => pieces[a]!.line - pieces[b]!.line);
  for (const index of order) {
    const { file, line, endLine, blocks } = pieces[index]!;
    if (!fileIndexes.has(file)) fileIndexes.set(file, fileIndexes.size);
    const key = `${file.path}\n${names[index]}`;
    const around = functions[(latest.get(key) ?? 0) - 1];
    if (around && line <= around.endLine) around.endLine = Math.max(around.endLine, endLine);
    else latest.set(key, functions.push({ name: names[index]!, file: fileIndexes.get(file)!, line, endLine }));
    for (const block of blocks) functionOfBlock[block] = latest.get(key)!;
  }
  return { functions, files: [...fileIndexes.keys()].map(({ path, hash }) => ({ path, hash })) };
}
