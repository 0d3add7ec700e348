// Reads sections and symbols from an ELF executable.
import { open, type FileHandle } from 'node:fs/promises';
import { errorOf } from '../../../base/diagnostics/errors';

export interface Section {
  address: number;
  data: Buffer;
}

const symbolSize = 24;
const functionSymbolType = 2;

/** The few parts of a 64-bit little-endian executable that the block map needs. Sections are read on demand. */
export class Elf {
  private constructor(
    private readonly file: FileHandle,
    private readonly headers: Map<string, { address: number; offset: number; size: number }>,
    readonly machine: number,
  ) {}

  /** The file is open only while `use` runs. */
  static async with<T>(path: string, use: (elf: Elf) => Promise<T>): Promise<T> {
    const file = await open(path);
    return Elf.read(file)
      .then(use)
      .finally(() => file.close());
  }

  static async read(file: FileHandle): Promise<Elf> {
    const header = await readRange(file, 0, 64);
    if (header.toString('latin1', 0, 6) !== '\x7fELF\x02\x01') throw errorOf('not-elf64');
    const entrySize = header.readUInt16LE(58);
    const count = header.readUInt16LE(60);
    const table = await readRange(file, readWord(header, 40), entrySize * count);
    const entries = Array.from({ length: count }, (_, index) => ({
      name: table.readUInt32LE(index * entrySize),
      address: readWord(table, index * entrySize + 16),
      offset: readWord(table, index * entrySize + 24),
      size: readWord(table, index * entrySize + 32),
    }));
    const namesEntry = entries[header.readUInt16LE(62)]!;
    const names = await readRange(file, namesEntry.offset, namesEntry.size);
    const headers = new Map(entries.map((entry) => [readString(names, entry.name), entry]));
    return new Elf(file, headers, header.readUInt16LE(18));
  }

  async section(name: string): Promise<Section & { offset: number }> {
    const header = this.headers.get(name);
    if (!header) throw errorOf('elf-section-missing', { name });
    const { address, offset, size } = header;
    return { address, offset, data: await readRange(this.file, offset, size) };
  }

  async functionsByAddress() {
    const symbols = (await this.section('.symtab')).data;
    const names = (await this.section('.strtab')).data;
    const functions = new Map<number, { size: number; mangledName(): string }>();
    for (let at = 0; at < symbols.length; at += symbolSize) {
      if ((symbols[at + 4]! & 15) !== functionSymbolType) continue;
      functions.set(readWord(symbols, at + 8), {
        size: readWord(symbols, at + 16),
        mangledName: () => readString(names, symbols.readUInt32LE(at)),
      });
    }
    return functions;
  }
}

export function readWord(data: Buffer, at: number): number {
  return data.readUInt32LE(at) + data.readUInt32LE(at + 4) * 2 ** 32;
}

function readString(data: Buffer, at: number): string {
  return data.toString('utf8', at, data.indexOf(0, at));
}

async function readRange(file: FileHandle, position: number, length: number): Promise<Buffer> {
  return (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
}
