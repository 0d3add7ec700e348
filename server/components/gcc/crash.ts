// Reads an internal compiler error from what cc1 printed.
import type { Crash } from '../../analysis/stages/types';
import type { ProcessResult } from '../../base/process/runner';

/** GCC's exit status after an internal error. */
const internalErrorStatus = 4;

// repro.c:7:1: internal compiler error: in build2, at tree.cc:5024
const internalError = /internal compiler error: (.*)/;
// repro.c:3:6: error: type mismatch in binary expression
const firstError = /^(?:.*?: )?error: (.*)/m;
// repro.c:3: confused by earlier errors, bailing out
const confused = /: confused by earlier errors, bailing out$/m;
// GCC catches these signals, and reports each by its name.
const caughtSignal = /^(Segmentation fault|Bus error|Aborted|Illegal instruction|Floating point exception)$/;
// during GIMPLE pass: forwprop
const duringPass = /^during (GIMPLE|RTL|IPA) pass: (.*)/m;

/** Recognises a crash in how cc1 ended. An ordinary error message is none. */
export function readCrash({ stderr, signal, exitCode, stopped }: Omit<ProcessResult, 'stdout'>): Crash | undefined {
  if (stopped || exitCode === 0) return undefined;
  const pass = duringPass.exec(stderr);
  const during = pass ? `, during ${pass[1]} pass ${pass[2]}` : '';
  // An error message may quote a source line that holds these words.
  const message = exitCode === internalErrorStatus || signal ? internalError.exec(stderr)?.[1] : undefined;

  // After a verifier has printed its complaint, a release build only says that it is confused.
  if (message ? /^\w*verif\w+ failed$/.test(withoutQuotes(message)) : confused.test(stderr)) {
    const complaint = firstError.exec(stderr)?.[1] ?? message ?? 'an error';
    const summary = `GCC stops on an inconsistency${during}: ${complaint}`;
    return { cause: 'invalid-ir', signature: `invalid IR: ${withoutSpecifics(complaint)}`, summary };
  }
  if (message) {
    // An assertion is the same failure in whichever pass reaches it. A signal has only its pass to tell it apart.
    const isAssertion = /^in .*, at /.test(message);
    const signature = isAssertion ? message : `${withoutSpecifics(message)}${during}`;
    return {
      cause: isAssertion ? 'assertion' : caughtSignal.test(message) ? 'signal' : 'fatal-error',
      signature,
      place: placeIn(message),
      stack: stackIn(stderr),
      summary: `Internal compiler error: ${message}${during}.`,
    };
  }
  return signal ? { cause: 'signal', signature: signal, summary: `The compiler died of ${signal}.` } : undefined;
}

/** The pass that GCC says it was running, as its options spell it but without the instance's number: `tree-fre`. */
export function runningPass(stderr: string): string | undefined {
  const [, kind, name] = duringPass.exec(stderr) ?? [];
  return kind && `${kind === 'GIMPLE' ? 'tree' : kind.toLowerCase()}-${name}`;
}

// 0x6a3f1c tsubst(tree_node*, tree_node*, int, tree_node*)
// 	../../src/gcc/cp/pt.cc:15474
function stackIn(stderr: string): Crash['stack'] {
  const frames = stderr.matchAll(/^0x[\da-f]+ ([^(\n]+).*(?:\n\t(?:\S*?\/(gcc\/\S+):(\d+)$)?)?/gm);
  return Array.from(frames, ([, name, path, line]) => ({
    function: name!,
    ...(path && Number(line) > 0 && { path, line: Number(line) }),
  })).filter((frame) => !/^(crash_signal|fancy_abort|internal_error|__libc|\?\?\?)/.test(frame.function));
}

// in build2, at tree.cc:5024
function placeIn(message: string): Crash['place'] {
  const [, file, line] = /, at (?:.*\/)?([^/]+):(\d+)$/.exec(message) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}

const withoutQuotes = (message: string) => message.replace(/['‘’]/g, '');
const withoutSpecifics = (message: string) => message.replace(/'[^']*'|0x[\da-f]+|\d+/g, '_');
