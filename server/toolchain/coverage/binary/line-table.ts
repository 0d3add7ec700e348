// Reads DWARF line tables.
import { posix } from 'node:path';
import { Column } from './columns';
import { readWord } from './elf';

/** Rows in address order. Each holds until the next; line 0 means no line. */
export type LineTable = ReturnType<typeof readLineTable>;

const opcodes = { extended: 0, copy: 1, advancePc: 2, advanceLine: 3, setFile: 4, constAddPc: 8, fixedAdvancePc: 9 };
const extendedOpcodes = { endSequence: 1, setAddress: 2 };

class Cursor {
  at = 0;
  constructor(readonly data: Buffer) {}

  byte(): number {
    return this.data[this.at++]!;
  }

  leb128(signed = false): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (!(byte >= 128)) return signed && byte & 64 ? value - scale * 128 : value;
    }
  }

  string(): string {
    const start = this.at;
    this.at = this.data.indexOf(0, start) + 1;
    return this.data.toString('utf8', start, this.at - 1);
  }
}

/**
 * Reads the DWARF 4 units of a `.debug_line` section, as our compile flags make them. llvm-symbolizer would need
 * tens of seconds for what this does in one, after every relink.
 */
export function readLineTable(section: Buffer, firstCodeAddress: number) {
  const pathIndexes = new Map<string, number>();
  const rows = { addresses: new Column(), files: new Column(), lines: new Column() };
  const sequences: { address: number; start: number; end: number }[] = [];
  const cursor = new Cursor(section);

  for (let unit = 0, end; unit < section.length; unit = end) {
    end = unit + 4 + section.readUInt32LE(unit);
    if (section.readUInt16LE(unit + 4) !== 4) continue;
    const header = readHeader(cursor, unit);
    const fileIndexes = header.paths.map((path) => {
      if (!pathIndexes.has(path)) pathIndexes.set(path, pathIndexes.size);
      return pathIndexes.get(path)!;
    });
    let start = rows.lines.length;
    runProgram(cursor, header, end, (address, file, line, endsSequence) => {
      rows.addresses.push(address);
      rows.files.push(fileIndexes[file - 1] ?? 0);
      rows.lines.push(endsSequence ? 0 : line);
      if (!endsSequence) return;
      const first = rows.addresses.values()[start]!;
      // The linker leaves the rows of discarded functions behind, at address 0.
      if (first >= firstCodeAddress) sequences.push({ address: first, start, end: rows.lines.length });
      else rows.addresses.length = rows.files.length = rows.lines.length = start;
      start = rows.lines.length;
    });
  }

  sequences.sort((a, b) => a.address - b.address);
  const inAddressOrder = (column: Column) => {
    const values = column.values();
    const sorted = new Uint32Array(values.length);
    let at = 0;
    for (const { start, end } of sequences) for (let row = start; row < end; row++) sorted[at++] = values[row]!;
    return sorted.subarray(0, at);
  };
  return {
    paths: [...pathIndexes.keys()],
    addresses: inAddressOrder(rows.addresses),
    files: inAddressOrder(rows.files),
    lines: inAddressOrder(rows.lines),
  };
}

function readHeader(cursor: Cursor, unit: number) {
  const { data } = cursor;
  const opcodeBase = data[unit + 15]!;
  cursor.at = unit + 15 + opcodeBase;
  const directories = [''];
  for (let name; (name = cursor.string());) directories.push(name);
  const paths: string[] = [];
  for (let name; (name = cursor.string());) {
    const directory = directories[cursor.leb128()] ?? '';
    cursor.leb128(); // modification time
    cursor.leb128(); // size
    paths.push(posix.isAbsolute(name) ? name : posix.join(directory, name));
  }
  cursor.at = unit + 10 + data.readUInt32LE(unit + 6);
  return {
    paths,
    opcodeBase,
    instructionLength: data[unit + 10]!,
    lineBase: data.readInt8(unit + 13),
    lineRange: data[unit + 14]!,
    operandCounts: data.subarray(unit + 15, unit + 15 + opcodeBase),
  };
}

function runProgram(
  cursor: Cursor,
  { opcodeBase, instructionLength, lineBase, lineRange, operandCounts }: ReturnType<typeof readHeader>,
  end: number,
  addRow: (address: number, file: number, line: number, endsSequence: boolean) => void,
): void {
  let [address, file, line] = [0, 1, 1];
  const advanceOf = (opcode: number) => Math.floor((opcode - opcodeBase) / lineRange) * instructionLength;
  while (cursor.at < end) {
    const opcode = cursor.byte();
    if (opcode >= opcodeBase) {
      address += advanceOf(opcode);
      line += lineBase + ((opcode - opcodeBase) % lineRange);
      addRow(address, file, line, false);
    } else if (opcode === opcodes.extended) {
      const length = cursor.leb128();
      const kind = cursor.data[cursor.at];
      if (kind === extendedOpcodes.setAddress) address = readWord(cursor.data, cursor.at + 1);
      if (kind === extendedOpcodes.endSequence) {
        addRow(address, file, line, true);
        [address, file, line] = [0, 1, 1];
      }
      cursor.at += length;
    } else if (opcode === opcodes.copy) addRow(address, file, line, false);
    else if (opcode === opcodes.advancePc) address += cursor.leb128() * instructionLength;
    else if (opcode === opcodes.advanceLine) line += cursor.leb128(true);
    else if (opcode === opcodes.setFile) file = cursor.leb128();
    else if (opcode === opcodes.constAddPc) address += advanceOf(255);
    else if (opcode === opcodes.fixedAdvancePc) address += cursor.byte() + cursor.byte() * 256;
    else for (let operand = 0; operand < operandCounts[opcode]!; operand++) cursor.leb128();
  }
}
