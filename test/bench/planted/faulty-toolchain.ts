import { copyFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { sha256 } from '../../../server/base/storage/cache';
import { baselineOf } from '../../../server/operations/toolchains/resolve';
import type { Manifest } from '../../../server/toolchain/builder';
import { Elf } from '../../../server/toolchain/coverage/binary/elf';
import { BlockMap } from '../../../server/toolchain/coverage/block-map';
import { decodeMap, encodeMap } from '../../../server/toolchain/coverage/map-file';
import { sourceReader } from '../../../server/toolchain/coverage/source-text';
import { writeManifest } from '../../../server/toolchain/store';
import { branchFaults, callFaults, type Code, type Fault, type Patch } from './faults';

/**
 * A copy of a prepared LLVM that holds one fault at a time. It is stored as a baseline, which nothing rebuilds, in the
 * cache that is current.
 */
export async function faultyToolchain(original: Manifest, directory: string) {
  const { opt } = original.tools;
  if (opt?.instrumentation?.kind !== 'blocks' || process.arch !== 'x64') {
    throw new Error('Faults can only be planted in an LLVM that `faultline prepare` built, on x86-64.');
  }
  const [path, mapFile, sourceRoot] = ['opt', 'blocks.map', 'source'].map((name) => join(directory, name));
  copyFileSync(opt.path, path);
  copyFileSync(opt.instrumentation.mapFile, mapFile);
  await execa('cp', ['--archive', '--symbolic-link', `${original.sourceRoot}/.`, sourceRoot]);
  const tools = { ...original.tools, opt: { ...opt, path, instrumentation: { ...opt.instrumentation, mapFile } } };
  const manifest = { ...original, sourceRoot, tools, baselineTools: tools, baselineBuildId: original.buildId };
  await writeManifest(manifest);

  const wholeMap = readFileSync(mapFile);
  const { header, columns } = decodeMap(wholeMap);
  const { code, textOffset } = await readCode(path, mapFile, original.sourceRoot);

  async function write(patches: Patch[]) {
    const file = await open(path, 'r+');
    for (const { address, bytes } of patches) {
      await file.write(Buffer.from(bytes), 0, bytes.length, address - code.text.address + textOffset);
    }
    await file.close();
  }

  /** No process of the compiler may outlive `work`. */
  async function withPatches<T>({ patches }: Fault, work: () => Promise<T>): Promise<T> {
    const undo = patches.map(({ address, bytes }) => {
      const start = address - code.text.address;
      return { address, bytes: [...code.text.data.subarray(start, start + bytes.length)] };
    });
    await write(patches);
    return work().finally(() => write(undo));
  }

  /** Code that was never written has no text, no coverage and no branch to flip. */
  async function withoutTraces<T>(fault: Fault, work: () => Promise<T>): Promise<T> {
    const { owner, line, endLine } = fault;
    const [real, link] = [original.sourceRoot, sourceRoot].map((root) => join(root, owner.path));
    const text = readFileSync(real, 'utf8').split('\n').fill('', line - 1, endLine).join('\n'); // prettier-ignore
    const files = header.files.map((file) => (file.path === owner.path ? { ...file, hash: sha256(text) } : file));
    const isGone = (block: number) =>
      columns.functions[block] === columns.functions[fault.block] &&
      ((block === fault.block && fault.omits !== 'call') ||
        (columns.lines[block] >= line && columns.endLines[block] <= endLine));
    const functions = columns.functions.map((number, block) => (isGone(block) ? 0 : number));
    writeFileSync(mapFile, encodeMap({ ...header, files }, { ...columns, functions }));
    rmSync(link);
    writeFileSync(link, text);
    return work().finally(() => {
      writeFileSync(mapFile, wholeMap);
      rmSync(link);
      symlinkSync(real, link);
    });
  }

  function faultsIn(blocks: ReadonlySet<number>): Fault[] {
    const { rowBlocks, rowLines, rowAddresses } = columns;
    const calls = Array.from(rowBlocks.keys())
      .filter((row) => blocks.has(rowBlocks[row] - 1))
      .flatMap((row) => callFaults(code, rowBlocks[row] - 1, rowLines[row], rowAddresses[row], rowAddresses[row + 1]));
    return [...[...blocks].flatMap((block) => branchFaults(code, block)), ...calls];
  }

  return { toolchain: baselineOf(manifest), faultsIn, withPatches, withoutTraces };
}

export type FaultyToolchain = Awaited<ReturnType<typeof faultyToolchain>>;

async function readCode(path: string, mapFile: string, sourceRoot: string) {
  const file = await open(path);
  const elf = await Elf.read(file);
  const [text, symbols, map] = await Promise.all([
    elf.section('.text'),
    elf.functionsByAddress(),
    BlockMap.load(mapFile),
  ]).finally(() => file.close());
  const code: Code = { map, text, symbols, read: sourceReader(sourceRoot, map) };
  return { code, textOffset: text.offset };
}
