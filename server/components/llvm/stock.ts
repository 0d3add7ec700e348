// Finds the LLVMs that are installed on the system.
import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { diagnostic } from '../../base/diagnostics';
import { findProgram } from '../../base/process/find-program';
import type { Runner } from '../../base/process/runner';
import { passDrivers } from '../../base/protocol/pass-drivers';
import type { Components } from '../../toolchain/builder';
import { debianMajor } from '../../toolchain/debian/packages';
import { programsNamed, versionText } from '../../toolchain/programs';
import type { Toolchain } from '../../toolchain/types';

const toolNames = `opt llc lli clang clang++ ld.lld llvm-as llvm-dis llvm-link llvm-reduce llvm-extract llvm-symbolizer
  llvm-profdata llvm-cov llvm-config FileCheck`.split(/\s+/);

/** Older ones lack opaque pointers, or the pipeline syntax that the search prints. */
const oldestUsable = 15;

export const majorOf = (version: string) => parseInt(version);

/** The tools in one folder, by plain name. */
export function llvmToolsIn(directory: string, assertions: boolean, components: Components = [], suffix = '') {
  const tools: Toolchain['tools'] = {};
  for (const name of [...toolNames, ...passDrivers.map(({ tool }) => tool), ...components.map(({ tool }) => tool)]) {
    const path = findProgram(join(directory, name + suffix));
    if (path) tools[name] = { path, assertions };
  }
  return tools;
}

/** One toolchain for each major version of LLVM on PATH. The one that plain `opt` or `clang` runs comes first. */
export async function stockLlvms(runner: Runner): Promise<Toolchain[]> {
  const found = new Map<string, Toolchain>();
  for (const program of programsNamed('opt', 'clang')) {
    const text = await versionText(program, runner);
    // "Debian LLVM version 19.1.7", "clang version 22.0.0git"
    const version = /(?:LLVM|clang) version (\d[\w.]*)/.exec(text)?.[1];
    if (!version) continue;
    const id = `stock-llvm-${majorOf(version)}`;
    const assertions = /with assertions|\+assertions/.test(text);
    const suffix = /-\d+$/.exec(program)?.[0] ?? '';
    const real = realpathSync(program);
    // A link may lead to the installation's own folder, which has every tool, or to a wrapper such as ccache.
    const isInstallation = /^(opt|clang)(-\d+)?$/.test(basename(real)) && dirname(real) !== dirname(program);
    const own = llvmToolsIn(dirname(real), assertions);
    const named = suffix
      ? llvmToolsIn(dirname(program), assertions, [], suffix)
      : { [basename(program)]: { path: program, assertions } };
    const tools = { ...(suffix ? {} : own), ...named, ...(isInstallation ? own : {}), ...found.get(id)?.tools };
    found.set(id, { id, family: 'llvm', default: false, libraries: [], version, notes: [], ...found.get(id), tools });
  }
  return withUsableFirst([...found.values()]);
}

/** A distribution's plain `opt` may be years older than its versioned ones. Passing it over is never silent. */
function withUsableFirst(toolchains: Toolchain[]): Toolchain[] {
  const [first] = toolchains;
  const usable = toolchains.filter(({ version }) => majorOf(version) >= oldestUsable);
  if (!first || usable.includes(first) || !usable.length) return toolchains;
  const better = usable.find(({ version }) => majorOf(version) === debianMajor) ?? usable[0]!;
  const note = diagnostic('stock-llvm-too-old', { found: first.version, oldest: oldestUsable, used: better.version });
  return [{ ...better, notes: [note] }, ...toolchains.filter((toolchain) => toolchain !== better)];
}

/** Fills the gaps in a build's tools from the system, and says so where that can change a result. */
export async function withSystemTools(own: Toolchain['tools'], version: string, runner: Runner) {
  const stock = (await stockLlvms(runner)).sort((a, b) => majorOf(b.version) - majorOf(a.version));
  // LLVM reads the IR of older versions, but not of newer ones. So an older clang will do, and no other older tool.
  const frontEnd = stock.find((other) => majorOf(other.version) <= majorOf(version) && other.tools.clang);
  const sameMajor = stock.find((other) => majorOf(other.version) === majorOf(version));
  const { clang, 'clang++': clangxx, 'ld.lld': lld } = frontEnd?.tools ?? {};
  const borrowed = Object.entries({ clang, 'clang++': clangxx, 'ld.lld': lld }).filter(([, tool]) => tool);
  const notes = [];
  if (!own.clang && frontEnd) notes.push(diagnostic('system-clang-used', { version: frontEnd.version }));
  if (!own.llc && sameMajor?.tools.llc) notes.push(diagnostic('system-llc-used', { version: sameMajor.version }));
  const tools: Toolchain['tools'] = { ...sameMajor?.tools, ...Object.fromEntries(borrowed), ...own };
  return { tools, notes };
}
