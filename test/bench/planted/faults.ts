import type { Elf, Section } from '../../../server/toolchain/coverage/binary/elf';
import type { BlockMap } from '../../../server/toolchain/coverage/block-map';
import type { SourceReader } from '../../../server/toolchain/coverage/source-text';
import type { SourceFunction } from '../../../server/toolchain/coverage/types';

export interface Patch {
  address: number;
  bytes: number[];
}

/** Something that the compiler's author could have forgotten, taken out of its x86-64 code. */
export interface Fault {
  /** A reason to give up, a part of a transform's condition, the handling of a case, or a call that changes state. */
  omits: 'guard' | 'condition' | 'case' | 'call';
  block: number;
  owner: SourceFunction;
  line: number;
  endLine: number;
  patches: Patch[];
}

export interface Code {
  map: Pick<BlockMap, 'locate' | 'branchAddress' | 'frameAt'>;
  text: Section;
  symbols: Awaited<ReturnType<Elf['functionsByAddress']>>;
  read: SourceReader;
}

const opcodes = { call: 0xe8, jump: 0xe9, nop: 0x90, testAl: 0xa8, twoByte: 0x0f };
const callBytes = 5;

const nops = (address: number, count: number): Patch => ({ address, bytes: Array(count).fill(opcodes.nop) });
const byteAt = ({ text }: Code, address: number) => text.data[address - text.address];
/** Of a call or a jump whose offset follows the byte at this address. */
const targetOf = ({ text }: Code, address: number) => address + 5 + text.data.readInt32LE(address + 1 - text.address);

/** The lines of the statement, or of the head of the `if`, that holds this line. */
export function statementAt(lines: string[], line: number) {
  let [first, last] = [line, line];
  while (first > 1 && !/[;{}]\s*$|^\s*$|^\s*(case .*|default):\s*$/.test(lines[first - 2])) first--;
  while (last < lines.length && !/[;{]\s*$/.test(lines[last - 1])) last++;
  return { first, last, text: lines.slice(first - 1, last).join(' ') };
}

const givesUp = /(return (false|nullptr|std::nullopt)|return|continue);\s*$/;
// No author forgets the cast or the match whose result the next line uses. A cost is never a fault.
const cannotBeForgotten = /dyn_cast|\bmatch\(|Cost|DEBUG/;

/** Each makes the block's branch always go one way. */
export function branchFaults(code: Code, block: number): Fault[] {
  const { branchLine: line, function: owner } = code.map.locate(block);
  const address = code.map.branchAddress(block);
  const lines = code.read(owner.path);
  if (!line || !lines || line < owner.line || line > owner.endLine) return [];
  const { text, last } = statementAt(lines, line);
  const isCondition = !/^\s*(for|while|assert|LLVM_DEBUG|switch)\b/.test(text) && /\bif \(|&&|\|\|/.test(text);
  if (!isCondition || cannotBeForgotten.test(lines[line - 1]) || byteAt(code, address - 1) !== opcodes.twoByte)
    return [];

  const lineAt = (start: number) =>
    code.map.frameAt((byteAt(code, start) === opcodes.jump ? targetOf(code, start) : start) + 1)?.line ?? 0;
  const [taken, notTaken] = [lineAt(targetOf(code, address)), lineAt(address + 5)];
  const hasElse = /\belse\b/.test(`${text} ${lines.slice(last, Math.max(taken, notTaken)).join(' ')}`);
  const omissionOf = (skipsBody: boolean) => {
    if (givesUp.test(text)) return 'guard';
    if (skipsBody) return hasElse ? undefined : 'case';
    return text.includes('&&') ? 'condition' : undefined;
  };
  // call, test al, jump: the predicate that the branch asks goes with it.
  const asks = byteAt(code, address - 3) === opcodes.testAl && byteAt(code, address - 8) === opcodes.call;
  const predicate = asks ? [nops(address - 8, callBytes)] : [];
  return [
    { patch: { address: address - 1, bytes: [opcodes.nop, opcodes.jump] }, omits: omissionOf(taken > notTaken) },
    { patch: nops(address - 1, 6), omits: omissionOf(notTaken > taken) },
  ].flatMap(({ patch, omits }) =>
    omits ? [{ omits, block, owner, line, endLine: line, patches: [patch, ...predicate] } as Fault] : [],
  );
}

const changingVerbs =
  '[sS]et|drop|forget|invalidate|insert|erase|clear|remove|update|and|copy|move|add|reset|try_emplace|swap|propagate|' +
  'combine|reorder|mark|salvage|fix|apply|intersect|inverse|transfer|patch|delete';
// NewI->dropPoisonGeneratingFlags();
const changingCall = new RegExp(`^\\s*(?:\\w+(?:\\(\\))?(?:\\.|->))*((?:${changingVerbs})\\w*)\\(`);
// The point of a transform, rather than its upkeep. `setDebugLoc` also owns its argument.
const isTheWork = /^(setOperand|addIncoming|eraseFromParent|setPreserves\w+|setDebugLoc)$/;

/** Each skips a statement that is one call. `start` and `end` are the addresses of the block's code for that line. */
export function callFaults(code: Code, block: number, line: number, start: number, end: number): Fault[] {
  const owner = code.map.locate(block).function;
  const lines = code.read(owner.path);
  const name = lines && changingCall.exec(lines[line - 1] ?? '')?.[1];
  if (!name || isTheWork.test(name) || !/([;{})]|else|^)\s*$/.test(lines[line - 2])) return [];
  const isItsCall = (address: number) =>
    byteAt(code, address) === opcodes.call &&
    code.symbols.get(targetOf(code, address))?.mangledName().includes(`${name.length}${name}`);
  const endLine = statementAt(lines, line).last;
  return Array.from({ length: end - start }, (_, offset) => start + offset)
    .filter(isItsCall)
    .map((address) => ({ omits: 'call', block, owner, line, endLine, patches: [nops(address, callBytes)] }));
}
