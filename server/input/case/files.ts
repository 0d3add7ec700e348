// Decides which of the user's files a case may read in the sandbox, and which a model may name.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { holdsHome, liesIn, pathsNamedIn, realPath } from '../../base/process/sandbox/paths';
import type { Host, IsolateRequest, ReportSource } from '../../base/protocol/operations';
import { isC, isHeaderName, languageOfName } from '../language';
import { anchorPaths } from '../paths';
import { sourcesOf } from '../sources';
import type { Reproducer } from '../types';

/** What a case may read in the sandbox, beyond the system's files and the toolchain. */
export interface CaseFiles {
  /** For its compilers and linkers. */
  readable: string[];
  /** For its program too. */
  libraries: string[];
}

type OwnFlags = Pick<IsolateRequest, 'args' | 'reference'>;

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** For an input that is no report. A flag that the input itself gives opens nothing. */
export function filesOfInput(candidates: Reproducer[], flags: OwnFlags, host: Host): CaseFiles {
  const { readable, libraries } = namedByUser(flags, host);
  const sources = candidates.flatMap((candidate) => sourcesOf(candidate, []).map(({ reproducer }) => reproducer));
  const folders = sources.flatMap(({ directory, isSourceFile }) =>
    directory && isSourceFile ? [directory, ...(host.bounds?.folders ?? host.workspace ?? gitRootOf(directory))] : [],
  );
  const closed = readable.filter(holdsHome);
  const headers = sources.flatMap((source) =>
    source.directory && (!source.isSourceFile || holdsHome(source.directory))
      ? headersNamedBy(source, [source.directory, ...closed])
      : headersNamedBy(source, closed),
  );
  return { readable: [...new Set([...readable, ...folders, ...headers])], libraries };
}

/** A report brings its headers with it. Only one that the user made here keeps what its flags could read then. */
export function filesOfReport({ report, own }: ReportSource, flags: OwnFlags, host: Host): CaseFiles {
  const { readable, libraries } = namedByUser(flags, host);
  if (!own) return { readable, libraries };
  const kept = report.case.readable ?? [];
  const keptLibraries = runPathsIn(report.command.args).filter((path) => kept.includes(path));
  return { readable: [...readable, ...kept], libraries: [...libraries, ...keptLibraries] };
}

/** The paths in these flags that the case could read, for its report to keep. */
export const readablePathsIn = (flags: readonly string[], { readable }: CaseFiles) =>
  pathsInFlags(flags).filter((path) => liesIn(readable, path));

/** A model's flags are not the user's, but the user has given it a workspace. */
function namedByUser({ args = [], reference = [] }: OwnFlags, { bounds }: Host): CaseFiles {
  if (bounds) return { readable: bounds.folders, libraries: [] };
  const flags = anchorPaths([...args, ...reference], process.cwd(), () => true);
  return { readable: pathsInFlags(flags), libraries: runPathsIn(flags) };
}

function pathsInFlags(flags: readonly string[]): string[] {
  const responseFiles = pathsNamedIn(flags.filter((flag) => flag.startsWith('@'))).filter(isFile);
  return pathsNamedIn([...flags, ...responseFiles.flatMap((path) => readFileSync(path, 'utf8').split(/[\s"']+/))]);
}

// -Wl,-rpath,/a      -rpath /a      -Xlinker -rpath -Xlinker /a
function runPathsIn(flags: readonly string[]): string[] {
  const words = flags.filter((flag) => flag !== '-Xlinker');
  return pathsNamedIn(words.filter((word, index) => word.includes('-rpath') || words[index - 1]?.endsWith('-rpath')));
}

function gitRootOf(folder: string): string[] {
  if (existsSync(join(folder, '.git'))) return [folder];
  return folder === dirname(folder) ? [] : gitRootOf(dirname(folder));
}

const inclusion = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,1000})[">]/gm;
const mostHeaders = 500;

/**
 * The sources and headers in these folders that a source includes, directly or not. This is for folders that stay
 * closed as a whole: an issue's, and the home folder.
 */
function headersNamedBy({ content, language, isSourceFile }: Reproducer, folders: string[]): string[] {
  const isAllowed = (folder: string, path: string) => {
    const parts = relative(realPath(folder), realPath(path)).split('/');
    // These two hold everything that the user works on, so an issue that was saved there stays at their top.
    const staysAtTop = !isSourceFile && (holdsHome(folder) || liesIn([folder], tmpdir()));
    const name = parts.at(-1)!;
    const isCode = isHeaderName(name) || isC(languageOfName(name) ?? 'll');
    return isCode && !parts.some((part) => part.startsWith('.')) && !(staysAtTop && parts.length > 1);
  };
  const found = new Set<string>();
  const texts = isC(language) && folders.length > 0 ? [{ text: content.toString(), from: folders }] : [];
  for (const { text, from } of texts) {
    for (const path of [...text.matchAll(inclusion)].flatMap(([, name]) => from.map((it) => resolve(it, name!)))) {
      if (found.size === mostHeaders || found.has(path) || !isFile(path)) continue;
      if (!folders.some((folder) => isAllowed(folder, path))) continue;
      found.add(path);
      texts.push({ text: readFileSync(path, 'utf8'), from: [dirname(path), ...folders] });
    }
  }
  return [...found];
}

/** Refuses a path that leads out of a model's bounds, and out of `others`. The user has no bounds. */
export function requireReadable(path: string, { bounds }: Host, others: readonly string[] = []): void {
  if (!bounds || liesIn([...bounds.folders, ...others], path)) return;
  throw errorOf('path-out-of-bounds', { path: path.slice(0, 300) });
}
