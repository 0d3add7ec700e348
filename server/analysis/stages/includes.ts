// Keeps a model's sources from including files outside its workspace.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { liesIn } from '../../base/process/sandbox/paths';
import { requireReadable } from '../../input/case/files';
import { isC } from '../../input/language';
import { sourcesOf } from '../../input/sources';
import type { Reproducer } from '../../input/types';
import type { Session } from '../session';

const systemFolders = ['/usr/include', '/usr/local/include', '/usr/lib'];

const gap = String.raw`(?:[ \t\f\v\0]|/\*(?:[^*]|\*(?!/))*\*/)*`;
const directive = String.raw`(?:^|\*/|\xef\xbb\xbf)[ \t\f\v\0]*(?:#|%:|\?\?=)${gap}`;
// #include "a.h"   %: embed <b.bin>   #include NAME
const inclusion = new RegExp(`${directive}(?:include_next|include|import|embed)\\b${gap}(?:"(.*?)"|<(.*?)>|.)`, 'gm');
// GCC quotes the lines of the file that these name:   #line 3 "a.c"   # 1 "a.h" 1
const lineMark = new RegExp(`${directive}(?:line)?${gap}\\d+${gap}"(.*?)"`, 'gm');
const assemblerInclusion = /\.(incbin|include)\s*(\\?"|\\22)/i;

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
// `join` would take out a `..` that follows a link.
const from = (folder: string, path: string) => (isAbsolute(path) ? path : `${folder}/${path}`);

/**
 * Refuses a model's sources and flags if they would have the compiler read outside its bounds. It goes by the text
 * and ignores conditions, since one source is compiled with many sets of flags.
 */
export function confineSources(whole: Reproducer, wholeArgs: string[], { host, scratch }: Session): void {
  if (!host.bounds) return;
  const check = (path: string) => requireReadable(path, host, [scratch.directory, ...systemFolders]);
  const laterArgs = (whole.laterStages ?? []).flatMap(({ args }) => args);
  for (const { reproducer, args } of sourcesOf(whole, wholeArgs)) {
    const named = pathsIn([...args, ...laterArgs]).map((path) => from(scratch.directory, path));
    const folders = [scratch.directory, ...(reproducer.directory ? [reproducer.directory] : []), ...named];
    folders.forEach(check);

    const seen = new Set<string>();
    const enter = (path: string) => {
      check(path);
      const place = `${realpathSync.native(dirname(path))}\0${realpathSync.native(path)}`;
      if (seen.has(place) || liesIn(systemFolders, path)) return;
      seen.add(place);
      scan(readFileSync(path, 'latin1'), dirname(path));
    };
    const scan = (written: string, own: string) => {
      const text = written.replace(/(\\|\?\?\/)[ \t]*(\r\n?|\n)/g, '');
      if (assemblerInclusion.test(text)) throw errorOf('unbounded-assembly');
      if (!isC(reproducer.language)) return;
      const filesNamed = (name: string) =>
        [own, ...folders].map((folder) => from(folder, Buffer.from(name, 'latin1').toString())).filter(isFile);
      for (const [, name] of text.matchAll(lineMark)) filesNamed(name!).forEach(check);
      for (const [line, quoted, angled] of text.matchAll(inclusion)) {
        const name = quoted ?? angled;
        if (name === undefined) throw errorOf('unbounded-macro');
        if (isAbsolute(name)) check(name);
        const files = filesNamed(name);
        // What is not found here is sought from the system's folders, and could climb out of those.
        const climbs = name.split('/').includes('..') && (angled || !isFile(from(own, name)));
        if (climbs) throw errorOf('unbounded-include', { line: line.trim().slice(0, 200) });
        files.forEach(enter);
      }
    };
    named.filter(isFile).forEach(enter);
    scan(reproducer.content.toString('latin1'), reproducer.directory ?? scratch.directory);
  }
}

/** All that could be a path in flags: `-I/a`, `-isystem /a`, `-profile-file=a`. */
function pathsIn(args: string[]): string[] {
  return args
    .filter((arg, index) => !/^-([DU]|Wp,)/.test(arg) && !/^-[DU]$/.test(args[index - 1] ?? ''))
    .map((arg) => arg.replace(/^(-[ILF]|--?[\w-]+)?=?/, ''))
    .filter((path) => path !== '');
}
