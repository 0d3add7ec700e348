// Parses the basic blocks of a function.
import type { Block, Instruction, Operation } from '../model';
import { Unreadable, type Cursor } from './cursor';
import { readOperation } from './operations';

const terminator = /^(ret|br|switch|indirectbr|invoke|callbr|resume|catchswitch|catchret|cleanupret|unreachable)$/;

/** `nextNumber` is the name of the first value or block that has none. */
export function readBlocks(cursor: Cursor, nextNumber: number, lineAt: (offset: number) => number): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  const named = (name = `%${nextNumber}`) => {
    if (/^%\d+$/.test(name)) nextNumber = Number(name.slice(1)) + 1;
    return name;
  };
  while (cursor.token) {
    if (/^(#dbg_|uselistorder)/.test(cursor.token) && cursor.peek() !== ':') {
      cursor.take();
      cursor.skipLine();
    } else if (cursor.text[cursor.start + cursor.token.length] === ':') {
      blocks.push((open = { label: named(`%${cursor.take()}`), instructions: [] }));
      cursor.take();
    } else {
      if (!open) blocks.push((open = { label: named(), instructions: [] }));
      const instruction = readInstruction(cursor, lineAt(cursor.start));
      if (instruction.result || (instruction.type.kind !== 'void' && !instruction.unread)) {
        instruction.result = named(instruction.result);
      }
      open.instructions.push(instruction);
      if (terminator.test(instruction.opcode)) open = undefined;
    }
  }
  return blocks;
}

function readInstruction(cursor: Cursor, line: number): Instruction {
  const { start } = cursor;
  const result = cursor.token[0] === '%' ? cursor.take() : undefined;
  if (result) cursor.accept('=');
  const [opcode, afterOpcode] = [cursor.token, cursor.start + cursor.token.length];
  const metadata = new Map<string, string>();
  const placed = (operation: Operation): Instruction => {
    const end = cursor.previousEnd;
    return Object.assign(operation, { result, line, start, end, text: cursor.text.slice(start, end), metadata });
  };
  try {
    const operation = readOperation(cursor);
    while (cursor.accept(',')) {
      if (cursor.token[0] !== '!') throw new Unreadable();
      metadata.set(cursor.take().slice(1), readNode(cursor));
    }
    if (!cursor.startsLine && !/^(%|$|ret$|br$|call$|store$|unreachable$)/.test(cursor.token)) throw new Unreadable();
    return placed(operation);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    cursor.moveTo(afterOpcode);
    // `callbr` names its blocks on a line of their own.
    do cursor.skipLine();
    while (cursor.accept('to'));
    const unknown: Operation = { opcode, type: { kind: 'other', text: '?' }, flags: [], operands: [], labels: [] };
    return { ...placed(unknown), unread: true };
  }
}

/** `!3`, `!{i32 0, i32 8}` or `!DILocation(line: 1)` */
function readNode(cursor: Cursor): string {
  const { start } = cursor;
  if (!/^!\d/.test(cursor.take())) cursor.skip();
  return cursor.text.slice(start, cursor.previousEnd);
}
