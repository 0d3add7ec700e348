// Reads the source files that a line table names.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import memoize from 'lodash-es/memoize';
import { sha256 } from '../../base/storage/cache';

export interface SourceFile {
  path: string;
  hash: string;
  lines: string[];
}

/** Reads each file that a line table names, once, unless it lies outside the source root or is not included. */
export function sourceFileReader(sourceRoot: string, compileDirectory: string, include: (path: string) => boolean) {
  const realRoot = realpathSync(sourceRoot);
  // The line table does not say where its relative paths start. Compilers cut them at a folder above the sources.
  const bases = [compileDirectory, sourceRoot].flatMap(withAncestors);
  const read = memoize((path: string): SourceFile => {
    const content = readFileSync(resolve(realRoot, path));
    return { path, hash: sha256(content), lines: content.toString().split('\n') };
  });
  return (recordedPath: string): SourceFile | undefined => {
    const found = bases.map((base) => resolve(base, recordedPath)).find(existsSync);
    if (!found) return undefined;
    const path = relative(realRoot, realpathSync(found));
    return path.startsWith('..') || isAbsolute(path) || !include(path) ? undefined : read(path);
  };
}

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** Destructor calls get the line of a closing brace, where there is nothing to read. */
export function isOnlyBraces(file: SourceFile, line: number): boolean {
  return /^[\s{};]*(else[\s{]*)?(\/\/.*)?$/.test(file.lines[line - 1] ?? '');
}

/** Inverting an assertion or a debug print says nothing about the bug. */
export function isSelfCheck(file: SourceFile, line: number): boolean {
  return /^\s*(\w*assert|LLVM_DEBUG|DEBUG_WITH_TYPE)\s*\(|\bdump_(file|enabled_p)\b/.test(file.lines[line - 1] ?? '');
}
