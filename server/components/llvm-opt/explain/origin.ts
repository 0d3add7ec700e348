// Trims a stack to the compiler code that decided on a change.
import type { Origin } from '../../../base/protocol/explanation';
import type { StackFrame } from '../../../toolchain/coverage/types';

const longestOrigin = 16;

const isCore = ({ path = '' }: StackFrame) => /^llvm\/(lib|include\/llvm)\/(IR|Passes)\//.test(path);

/** These carry out a change that their caller decided on. */
const helpers = [
  '\\w+::(replace(InstUsesWith|Operand|Use)|InsertNewInst\\w+|eraseInstFromFunction|InsertBinop|eraseInstruction)',
  '(Value)?Mapper::\\w+',
  'Remap\\w+|remapInstruction\\w*|CloneBasicBlock',
  'ReplaceInstWith\\w+|RecursivelyDelete\\w+|eraseInstruction|propagateIRFlags',
];
const helper = new RegExp(`^(${helpers.join('|')})$`);

/** A stack from its first frame that is not IR plumbing, without the repeats of a recursion. */
export function originOf(frames: readonly StackFrame[] = []): Origin {
  const outside = frames.filter((frame) => frame.path !== undefined && !isCore(frame));
  const first = outside.findIndex((frame) => !helper.test(frame.function));
  const places = outside
    .slice(first < 0 ? outside.length : first)
    .map(
      ({ path, line, function: name }) => [`${path}:${line}`, { path: path!, line: line!, function: name }] as const,
    );
  return [...new Map(places).values()].slice(0, longestOrigin);
}
