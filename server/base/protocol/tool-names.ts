// Recognises a compiler from the name of its program.
import { passDriverOf } from './pass-drivers';
import type { CompilerName } from './report';

export interface Tool {
  compiler: CompilerName;
  /** Whether it was called as clang++ or g++. */
  cxxDriver: boolean;
  /** Flags that the name implies. */
  words: string[];
}

// opt   opt-19   clang++.exe   aarch64-linux-gnu-gcc-12   clang-trunk   gcctk   %clang_cc1
const toolName =
  /^%?(?:(?:\w+-){2,4})?(opt|llc|clang|x?gcc|x?g(?=\+\+)|cc1plus|cc1)(\+\+|xx)?(_cc1)?(?:[-_.]?(?:\d[\d.]*|trunk|tk|main|git|dev|latest|assertions?))*(?:\.exe)?$/i;

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** Which compiler a program is, whatever its folder and version. */
export function recogniseTool(program: string): Tool | undefined {
  const name = baseName(program);
  const driver = passDriverOf(name.replace(/^%|(-\d+)?(\.exe)?$/g, ''));
  if (driver) return { compiler: driver.tool, cxxDriver: false, words: [] };
  const match = name.length <= 64 && !/\d{9}/.test(name) && toolName.exec(name);
  if (!match) return undefined;
  const tool = match[1]!.toLowerCase();
  const compiler = tool === 'opt' || tool === 'llc' || tool === 'clang' ? tool : 'gcc';
  return { compiler, cxxDriver: Boolean(match[2]) || tool === 'cc1plus', words: match[3] ? ['-cc1'] : [] };
}
