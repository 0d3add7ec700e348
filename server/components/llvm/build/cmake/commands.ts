// Parses the compile and link commands of a build.
import { resolve } from 'node:path';
import { parseShellLine } from '../../../../base/text/shell-words';

/** The words of each command in a line such as `: && ar qc lib.a a.o && ranlib lib.a && :`. Nothing is expanded. */
function splitCommands(line: string): string[][] {
  return parseShellLine(line).flatMap((pipe) => pipe.map(({ words }) => words));
}

const joinedSpelling: Record<string, string> = {
  ...Object.fromEntries(['-D', '-U', '-I', '-isystem', '-iquote', '-idirafter'].map((flag) => [flag, flag])),
  '-include': '--include=',
  '-target': '--target=',
  '--sysroot': '--sysroot=',
};
const pathFlag = /^(-I|-isystem|-iquote|-idirafter)(.+)$/;
const abiFlag = /^(-stdlib=|--target=|--sysroot=|--gcc-(toolchain|install-dir)=|-m(32|64)$|-fsanitize=|-pthread$)/;
const libraryFlag = /^-l[\w:.+-]+$|^-L.|^-static-lib|^--?(rtlib|unwindlib)=|^-Wl,-rpath,(?!\$ORIGIN\/\.\.\/lib:*$)/;
const languageFlag = /^(-[DU]|-std=|--include=|-march=|-f(no-)?(rtti|exceptions)$)/;

/**
 * Gives the compiler, what goes before it (such as `ccache`), and the flags that decide what the code means and how it
 * is laid out, each as one word. Only known flags are kept, as clang has to accept them even where GCC made the build.
 */
export function parseCompileCommand(line: string, cwd: string) {
  const words = splitCommands(line).find((command) => command.includes('-c')) ?? [];
  const named = words.findIndex((word) => /(^|\/)[\w.-]*(\+\+|clang|gcc)[\w.-]*$/.test(word) && !word.includes('='));
  const at = named >= 0 ? named : words.findIndex((word) => word.startsWith('-')) - 1;
  const flags: string[] = [];
  for (let index = at + 1; index < words.length; index++) {
    const word = words[index]!;
    if (['-Xclang', '-mllvm', '-o', '-MT', '-MF'].includes(word)) index++;
    else {
      const flag = Object.hasOwn(joinedSpelling, word) ? joinedSpelling[word]! + words[++index] : word;
      const [, option, path] = pathFlag.exec(flag) ?? [];
      if (option) flags.push(option + resolve(cwd, path!));
      else if ((abiFlag.test(flag) || languageFlag.test(flag)) && !flag.includes('cmake_pch')) flags.push(flag);
    }
  }
  const launcher = words.slice(0, at);
  // LLVM_CCACHE_BUILD puts variables in front of the launcher.
  return { launcher: /^\w+=/.test(launcher[0] ?? '') ? ['env', ...launcher] : launcher, compiler: words[at]!, flags };
}

export const hasAssertions = (flags: readonly string[]) =>
  flags.findLast((flag) => /^-[DU]NDEBUG\b/.test(flag))?.startsWith('-D') !== true;

/** The absolute paths of the objects and libraries that a link or an `ar` reads, and the flags that a relink needs. */
export function parseLinkCommand(line: string, output: string, cwd: string): { files: string[]; flags: string[] } {
  const isFile = (word: string) => !word.startsWith('-') && /\.(o|a|so(\.[\w.]+)?)$/.test(word);
  const words = splitCommands(line).flat();
  const files = words.filter(isFile).map((word) => resolve(cwd, word));
  const flags = words.filter((word) => abiFlag.test(word) || libraryFlag.test(word));
  return { files: files.filter((path) => path !== output), flags };
}
