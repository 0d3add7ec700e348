// Writes the stand-ins through which answers.cpp sees the calls of LLVM's analyses.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Runner } from '../../../base/process/runner';
import { answersSource } from '../../../toolchain/coverage/flags';
import { mangled } from './ignore-list';

export interface Hooks {
  source: string;
  linkFlags: string[];
}

/** For those functions of these objects and archives that answers.cpp has a note for. */
export async function answerHooks(libraries: readonly string[], runner: Runner): Promise<Hooks> {
  const notes = new Map<string, string>();
  for (const [, names, note] of readFileSync(answersSource, 'utf8').matchAll(/^\/\/ Hooks: (.*)\nconst auto (\w+)/gm)) {
    for (const name of names!.split(' ')) notes.set(name, note!);
  }
  const listed = await runner.output({
    file: 'nm',
    args: ['--defined-only', '--extern-only', '--portability', ...libraries],
  });
  const starts = [...notes.keys()].map((name) => `_ZN4llvm${mangled(name)}E`);
  const defined = new Set(listed.match(/^_ZN4llvm\w+(?= T )/gm));
  const symbols = [...defined].filter((symbol) => starts.some((start) => symbol.startsWith(start))).sort();
  const signatures = (await runner.output({ file: 'c++filt', args: [], input: symbols.join('\n') })).split('\n');
  const hooks = symbols.map((symbol, index) => hookOf(symbol, signatures[index]!, notes));
  return {
    source: [`#include "${basename(answersSource)}"`, ...hooks].join('\n'),
    linkFlags: symbols.map((symbol) => `-Wl,--wrap=${symbol}`),
  };
}

// llvm::LazyValueInfo::getConstantRange(llvm::Value*, llvm::Instruction*, bool)
function hookOf(symbol: string, signature: string, notes: Map<string, string>): string {
  const [, name, list] = /^llvm::(.*?)\((.*)\)$/.exec(signature)!;
  const [owner, member] = name!.split('::');
  const own = parametersIn(list!);
  const types = [...(member ? [`llvm::${owner} *`] : []), ...own].map((type) => `answers::Same<${type}>`);
  const callee = member ? `std::declval<llvm::${owner} &>().${member}` : `llvm::${name}`;
  const result = `decltype(${callee}(${own.map((type) => `std::declval<${type}>()`).join()}))`;
  const head = (prefix: string) => `${result} ${prefix}${symbol}(${types.map((type, at) => `${type} a${at}`).join()})`;
  const args = types.map((_, at) => `a${at}`).join();
  return `extern "C" ${head('__real_')} __attribute__((weak));
extern "C" __attribute__((visibility("hidden"))) ${head('__wrap_')} {
  if (!answers::isRecording()) return __real_${symbol}(${args});
  return answers::record("${name}", answers::${notes.get(name!)}, [&]() -> decltype(auto) { return __real_${symbol}(${args}); }, ${args});
}`;
}

function parametersIn(list: string): string[] {
  const parameters = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number('<('.includes(character)) - Number('>)'.includes(character));
    if (character === ',' && depth === 0) parameters.push('');
    else parameters[parameters.length - 1] += character;
  }
  return parameters;
}
