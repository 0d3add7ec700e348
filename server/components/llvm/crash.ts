// Reads a crash from what an LLVM tool printed.
import { findKey } from 'lodash-es';
import { constants } from 'node:os';
import { basename } from 'node:path';
import type { Crash } from '../../analysis/stages/types';
import type { ProcessResult } from '../../base/process/runner';
import type { Frame } from '../../base/protocol/report';
import { plainFunctionName } from '../../toolchain/coverage/function-name';
import { complaintsIn, isBrokenIr } from './verifier-output';
import { refusesSizeLevel } from './versions/pipelines';

/** Recognises a crash in how an LLVM tool ended. An ordinary error message is none. */
export function readCrash({ stderr, signal, exitCode, stopped }: ProcessResult): Crash | undefined {
  if (stopped || exitCode === 0 || refusesSizeLevel(stderr)) return undefined;
  const crash = readCause(stderr, signal);
  return crash && { ...crash, stack: readStack(stderr) };
}

/** The innermost pass in the stack dump, as the dump words it. */
export function runningPass(stderr: string): string | undefined {
  // 2.	Running pass "instcombine<max-iterations=1>" on function "f"
  // 2.	Running pass 'X86 DAG->DAG Instruction Selection' on function '@f'
  const last = [...stderr.matchAll(/^\d+\.\tRunning pass (?:"([^"<(]*)|'(.*?)' on)/gm)].at(-1);
  return last?.[1] ?? last?.[2];
}

function readCause(stderr: string, signal: string | undefined): Crash | undefined {
  // opt: /src/llvm/lib/IR/Value.cpp:103: llvm::Value::~Value(): Assertion `use_empty() && "Uses remain"' failed.
  const assertion = /^[^:\n]*: ([^\n]*?):(\d+): [^\n]*Assertion `([^\n]*)' failed/m.exec(stderr);
  if (assertion) {
    const [file, line, condition] = [basename(assertion[1]!), assertion[2], assertion[3]];
    return {
      cause: 'assertion',
      signature: `assertion ${file}: ${condition}`,
      place: { file, line: Number(line) },
      summary: `Assertion failed at ${file}:${line}: ${condition}`,
    };
  }
  // Unknown opcode
  // UNREACHABLE executed at /src/llvm/lib/IR/Instruction.cpp:12!
  const unreachable = /^(?:([^\n]*)\n)?UNREACHABLE executed(?: at ([^\n]*):(\d+))?/m.exec(stderr);
  if (unreachable) {
    const [message, file] = [unreachable[1] ?? '', basename(unreachable[2] ?? '')];
    const summary = `Unreachable code was reached${file && ` at ${file}:${unreachable[3]}`}: ${message}`;
    return {
      cause: 'unreachable',
      signature: `unreachable ${file}: ${withoutSpecifics(message)}`,
      summary,
      place: file ? { file, line: Number(unreachable[3]) } : undefined,
    };
  }
  const invalid = invalidIrIn(stderr);
  if (invalid) return invalid;
  // LLVM ERROR: Cannot select: t4: i32 = bitcast t2
  const fatal = /^(?:LLVM ERROR|fatal error: error in backend): (.*)/m.exec(stderr)?.[1];
  if (fatal && isUsageError(fatal, stderr, signal)) return undefined;
  if (fatal)
    return {
      cause: 'fatal-error',
      signature: `fatal error: ${withoutSpecifics(fatal)}`,
      summary: `Fatal error: ${fatal}`,
    };
  // The clang driver outlives its front end's crash, and exits with a status.
  const death = signal ?? (/^Stack dump:|frontend command failed/m.test(stderr) ? 'a fatal signal' : undefined);
  if (!death) return undefined;
  const pass = runningPass(stderr);
  if (!pass)
    return { cause: 'signal', signature: death, summary: `The compiler died of ${signalOfDriver(stderr) ?? death}.` };
  // The signature has to stay the same as passes are deleted from their manager.
  const summary = `The compiler died of ${death} in ${passInManager(stderr) ?? pass}.`;
  return { cause: 'signal', signature: `${death} in ${pass}`, summary };
}

// clang: error: clang frontend command failed with exit code 139 (use -v to see invocation)
function signalOfDriver(stderr: string): string | undefined {
  const status = Number(/frontend command failed with exit code (\d+)/.exec(stderr)?.[1]);
  return findKey(constants.signals, (number) => number === status - 128);
}

/** The dump names no loop pass and no CGSCC pass, but only the manager that holds it. */
function passInManager(stderr: string): string | undefined {
  // 2.	Running pass "loop-mssa(indvars,licm<allowspeculation>)" on function "f"
  const innermost = stderr.slice(stderr.lastIndexOf('\tRunning pass '));
  const [, manager, passes] = /^\tRunning pass "(loop|cgscc)[\w-]*\((.*?)\)" on /.exec(innermost) ?? [];
  return manager && (/^([\w-]+)(?:<[^<>]*>)?$/.exec(passes!)?.[1] ?? `a ${manager === 'loop' ? 'loop' : 'CGSCC'} pass`);
}

function invalidIrIn(stderr: string): Crash | undefined {
  if (!isBrokenIr(stderr)) return undefined;
  const complaint = complaintsIn(stderr)[0]?.text ?? 'the verifier rejects it';
  return {
    cause: 'invalid-ir',
    signature: `invalid IR: ${withoutSpecifics(complaint)}`,
    summary: `The IR is left invalid: ${complaint}`,
  };
}

/** LLVM exits, without aborting, where it blames its user. It does so for a few failures of its own checks too. */
function isUsageError(message: string, stderr: string, signal: string | undefined): boolean {
  if (/Cannot select|machine code error|fixpoint|[Vv]erif|unable to (legalize|translate)|cannot select/.test(message))
    return false;
  return (!signal && !/^Stack dump:|^PLEASE submit/m.test(stderr)) || unknownProcessor(stderr) !== undefined;
}

// 'skylak' is not a recognized processor for this target (ignoring processor)
export const unknownProcessor = (stderr: string) => /^'(.*)' is not a recognized processor/m.exec(stderr)?.[1];

function withoutSpecifics(message: string): string {
  return message.replace(/(?:0x[\da-f]+|\bt\d+): .*|[%@][\w.]+|'[^']*'|\d+/g, '_');
}

function readStack(stderr: string): Frame[] {
  //  #4 0x00007f1c2a0b llvm::Foo::bar(int) (/usr/lib/libLLVM.so+0x12a0b)
  // 4  libLLVM.so.19.1 0x00007f1c2a0b llvm::Foo::bar(int) + 54
  const names = [...stderr.matchAll(/^ *(?:#\d+|\d+ +\S+) +0x[\da-f]+ ([^(\s].*?)(?: \+ \d+| \(?\/.*)?$/gm)];
  const crashHandling =
    /^(sys::|CrashRecoveryContext|\w*SignalHandler|g?signal$|raise$|abort$|__|_start$|pthread_kill)/;
  return names
    .map((match) => ({ function: plainFunctionName(match[1]!) }))
    .filter((frame) => !crashHandling.test(frame.function));
}
