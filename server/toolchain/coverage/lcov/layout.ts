// Finds the functions and counted lines of a coverage build.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import memoize from 'lodash-es/memoize';
import { errorOf } from '../../../base/diagnostics/errors';
import type { RunContext } from '../../../base/process/context';
import { findProgram } from '../../../base/process/find-program';
import { plainFunctionName } from '../function-name';
import { isOnlyBraces, sourceFileReader, type SourceFile } from '../source-files';
import type { CoverageBuild, Exporter } from './build-facts';
import { countedLines, splitRecords, tracedFunctions, type TracedFunction } from './tracefile';

/** The ranked files of a build, with their functions. */
export interface FileLayout {
  path: string;
  /** How the tracefiles spell the path. */
  spellings: string[];
  /** Absent where the file was edited after the build. */
  hash?: string;
  functions: { name: string; line: number; endLine: number; rankedLines: number[] }[];
}

interface Gathered {
  spellings: Set<string>;
  lines: Set<number>;
  /** By first line. The instances of a template share it. */
  functions: Map<number, TracedFunction>;
}

const supportCode = [
  /(^|\/)(include\/llvm|lib)\/(ADT|Support)\//,
  /^gcc\/(vec|hash-(table|map|set|traits)|is-a|poly-int|wide-int)\.h$|^(libiberty|libbacktrace|zlib)\//,
];
// Lambdas, and the methods of a class inside a function.
const localFunction = /^_ZZ/;
const globalInitializer = /^(_GLOBAL__|__cxx_global_)|__static_initialization_and_destruction/;

export async function readLayout(build: CoverageBuild, exporter: Exporter, session: RunContext): Promise<FileLayout[]> {
  const { sourceRoot, buildDirectory } = build;
  const isGenerated = (path: string) =>
    buildDirectory !== sourceRoot && join(sourceRoot, path).startsWith(join(buildDirectory, '/'));
  const isRanked = (path: string) => !isGenerated(path) && !supportCode.some((pattern) => pattern.test(path));
  // Each object file reports hundreds of headers.
  const readSource = memoize(sourceFileReader(sourceRoot, buildDirectory, isRanked));
  const files = new Map<SourceFile, Gathered>();
  await exporter.exportLayout((tracefile) => {
    for (const { file, text } of splitRecords(tracefile)) {
      const source = readSource(file);
      if (!source) continue;
      const gathered: Gathered = files.get(source) ?? { spellings: new Set(), lines: new Set(), functions: new Map() };
      files.set(source, gathered);
      gathered.spellings.add(file);
      for (const { line } of countedLines(text)) gathered.lines.add(line);
      for (const found of tracedFunctions(text)) {
        // Records arrive in any order, and the choice must not depend on it.
        const rival = gathered.functions.get(found.line);
        const wins = !rival || found.mangledName < rival.mangledName;
        if (wins && !localFunction.test(found.mangledName)) gathered.functions.set(found.line, found);
      }
    }
  });

  const mangledNames = [...files.values()].flatMap(({ functions }) =>
    [...functions.values()].map((f) => f.mangledName),
  );
  const names = await plainNames(mangledNames, session);
  const builtAt = Math.max(...build.binaries.map((binary) => statSync(binary).mtimeMs));
  return [...files]
    .map(([source, gathered]) => ({
      path: source.path,
      spellings: [...gathered.spellings],
      hash: statSync(join(sourceRoot, source.path)).mtimeMs <= builtAt ? source.hash : undefined,
      functions: assignLines(source, gathered, names),
    }))
    .filter(({ functions }) => functions.length > 0)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Most formats give only a function's first line. It then reaches to the last counted line before the next one. */
function assignLines(source: SourceFile, gathered: Gathered, names: Map<string, string>): FileLayout['functions'] {
  const lines = [...gathered.lines].filter((line) => !isDirective(source, line)).sort((a, b) => a - b);
  const functions = [...gathered.functions.values()].sort((a, b) => a.line - b.line);
  let next = 0;
  return functions.flatMap(({ mangledName, line, endLine }, index) => {
    const limit = Math.min(Math.max(endLine ?? Infinity, line), (functions[index + 1]?.line ?? Infinity) - 1);
    const own: number[] = [];
    for (; next < lines.length && lines[next]! <= limit; next++) if (lines[next]! >= line) own.push(lines[next]!);
    if (!own.length || globalInitializer.test(mangledName)) return [];
    const rankedLines = own.filter((candidate) => !isOnlyBraces(source, candidate));
    return { name: names.get(mangledName)!, line, endLine: own.at(-1)!, rankedLines };
  });
}

/** llvm-cov counts the lines of a macro's definition, which lie in no function. */
function isDirective({ lines }: SourceFile, line: number): boolean {
  return /^\s*#/.test(lines[line - 1] ?? '') || /\\\r?$/.test(lines[line - 2] ?? '');
}

async function plainNames(mangledNames: string[], { runner }: RunContext): Promise<Map<string, string>> {
  const file = findProgram('c++filt', 'llvm-cxxfilt');
  if (!file) throw errorOf('demangler-missing');
  const input = `${mangledNames.join('\n')}\n`;
  const demangled = (await runner.output({ file, args: [], input, isTrusted: true })).split('\n');
  return new Map(mangledNames.map((name, index) => [name, plainFunctionName(demangled[index] ?? name)]));
}
