// Names what the sandbox denied a process. Each name completes "The sandbox denied …".
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { privateFolders, type Mechanism } from './command-line';
import { isUnder, pathsNamedIn } from './paths';
import { devices, kernelPaths, policies } from './policy';
import { allows, type View } from './view';

const callsInWords: [names: RegExp, words: string][] = [
  [/^(socket|socketcall|socketpair|connect|bind|listen)$/, 'opening a socket'],
  [/kill$|sigqueueinfo$/, 'signalling another process'],
  [/^symlink/, 'making a symbolic link'],
];

/** From the records that `notifications.c` writes. A relative path is taken to start where the process did. */
export function denialsInLog(records: string[], view: View, { bubblewrap }: Mechanism, cwd: string): string[] {
  const kernel = [...devices, '/dev/fd', '/dev/stdin', '/dev/stdout', '/dev/stderr'];
  const isPrivate = (path: string) =>
    privateFolders.includes(path) || (privateFolders.includes(dirname(path)) && !existsSync(path));
  const deniedPath = (use: 'read' | 'write', logged: string) => {
    if (/^\/proc\/\d+\/fd\//.test(logged)) return [];
    const path = resolve(cwd, logged.replace(/^\/proc\/\d+\/cwd\//, './'));
    const shown = use === 'write' ? kernel : [...kernel, ...(bubblewrap ? ['/proc'] : kernelPaths)];
    if (shown.some((folder) => isUnder(folder, path)) || (bubblewrap && isPrivate(path))) return [];
    // What is not there could not be used without the sandbox either. The folders above a view can be passed through.
    const isThere = existsSync(use === 'write' ? dirname(path) : path);
    const isAbove = use === 'read' && [...view.readable, ...view.writable].some((seen) => isUnder(path, seen));
    return isThere && !isAbove && !allows(view, use, path) ? `${use === 'read' ? 'reading' : 'writing'} ${path}` : [];
  };
  const denials = [...new Set(records)].flatMap((record) => {
    const [kind, text] = [record[0], record.slice(1)];
    if (kind === 'r' || kind === 'w') return deniedPath(kind === 'r' ? 'read' : 'write', text);
    if (kind === 'p') return `more than ${policies[view.role].mostProcesses} processes and threads`;
    return kind === 'c' ? (callsInWords.find(([names]) => names.test(text))?.[1] ?? `the system call ${text}`) : [];
  });
  return [...new Set(denials)];
}

// a.c:1:10: fatal error: 'config.h' file not found       ld.lld: error: unable to find library -lgmp
const missesFile = /not found|No such file|Permission denied|(not|unable to) (find|open|load)/i;

/** A tool's paths are not logged, as that would slow every trial. But it says which file it misses. */
export function denialsInComplaint(stderr: string, view: View, args: readonly string[], cwd: string): string[] {
  const lines = stderr.split('\n', 200).filter((line) => missesFile.test(line));
  const paths = lines.flatMap((line) => {
    const quoted = [...line.matchAll(/['"]([^'"]+)['"]/g)].map((match) => match[1]!);
    const words = [...quoted, ...line.split(/[\s:'"]+/, 40)].filter(
      (word) => word.length < 1000 && !word.includes('\0'),
    );
    const names = words.flatMap((word) =>
      /^-l./.test(word) ? ['.a', '.so'].map((end) => `lib${word.slice(2)}${end}`) : word,
    );
    const folders = [cwd, ...pathsNamedIn(args), ...pathsNamedIn(words).map(dirname)];
    return folders.flatMap((folder) => names.map((name) => resolve(folder, name)));
  });
  const isDenied = (path: string) => existsSync(path) && statSync(path).isFile() && !allows(view, 'read', path);
  return [...new Set(paths)].filter(isDenied).map((path) => `reading ${path}`);
}

export function listDenials(denials: readonly string[]): string {
  const more = denials.length > 3 ? [`${denials.length - 3} more`] : [];
  return new Intl.ListFormat('en').format([...denials.slice(0, 3).map((denial) => denial.slice(0, 300)), ...more]);
}
