// Gives the text that stands in for the code after a step that did not finish.
import type { ProcessResult } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import { passDriverOf } from '../../base/protocol/pass-drivers';

// PLEASE submit a bug report to …      0.	Program arguments: …       #4 0x00007f1c2a0b llvm::Foo::bar(int)
// 4  libLLVM.so.19.1 0x00007f1c2a0b    0x8f2a1c fold_binary_loc(…)    	../../gcc/fold-const.cc:10822
const noise =
  /^(PLEASE submit|Please (submit|include)|See <|Stack dump|dump file: |\d+\.\t(Program arguments|.* on module )| *(#\d+|\d+ +\S+) +0x[\da-f]+|0x[\da-f]+ |\t\S+:\d+$)/;

const commented = (text: string, extension: string) =>
  extension === '.c'
    ? `/*\n${text.replaceAll('*/', '* /')}\n*/\n`
    : `${text.replace(/^/gm, passDriverOf(extension.slice(1)) ? '// ' : '; ')}\n`;

/** In place of the code after a step that gave none: what the compiler said, without its stack of raw addresses. */
export function unfinished(process: ProcessResult, extension = '.ll'): Pick<StepDiff, 'after' | 'ending'> {
  if (process.stopped === 'time') return { after: commented('The step does not finish.', extension), ending: 'hangs' };
  const said = process.stderr.split('\n').filter((line) => line.trim() && !noise.test(line));
  return { after: commented(['The step fails:', ...said].join('\n'), extension), ending: 'crashes' };
}

export function neverRan(extension: string): StepDiff {
  const text = commented('This step never ran: the compiler fails before it.', extension);
  return { before: text, after: text, extension, ending: 'never-ran' };
}
