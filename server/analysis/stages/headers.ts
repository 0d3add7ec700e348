// Finds a reproducer's own headers, and lays them out in the scratch folder.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, normalize, relative, resolve } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { requireReadable } from '../../input/case/files';
import { isC } from '../../input/language';
import { sourcesOf } from '../../input/sources';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import type { Session } from '../session';

type Headers = NonNullable<Reproducer['headers']>;

// # 1 "/home/me/bug/limits.h" 1        A 3 after the 1 marks a system header.
const enteredFile = /^# 1 "([^<\n].*)" 1$/gm;

const headerOption = /^--?(I|i(nclude|quote|macros))/;

/** The headers that the compile reads from outside the system's folders, by their paths from the source's. */
export async function localHeaders(reproducer: Reproducer, args: string[], toolchain: Toolchain, session: Session) {
  if (reproducer.headers) return reproducer.headers;
  const { directory = '/', compiler } = reproducer;
  const headers: Headers = {};
  for (const { reproducer: source, args: flags } of sourcesOf(reproducer, args)) {
    const namesHeaders = flags.some((flag) => headerOption.test(flag));
    const includesLocal = /^[ \t]*#[ \t]*include[ \t]*[^<\s]/m.test(source.content.toString('latin1'));
    if (!isC(source.language) || !(namesHeaders || includesLocal)) continue;
    const text = await session.compilers.named(compiler).preprocess!(source, flags, toolchain, session);
    for (const [, spelt] of text.matchAll(enteredFile)) {
      const path = resolve(session.scratch.directory, unescaped(spelt!));
      // A source can write such a line itself, to name any file.
      if (!existsSync(path) || session.runner.sandbox?.shows(path) === false || !statSync(path).isFile()) continue;
      requireReadable(path, session.host, [session.scratch.directory]);
      headers[relative(directory, path)] = readFileSync(path);
    }
  }
  return headers;
}

/** clang writes bytes beyond ASCII in octal. */
function unescaped(path: string): string {
  const bytes = Buffer.from(path)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) => (code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : code));
  return Buffer.from(bytes, 'latin1').toString();
}

/** Writes a reproducer's own headers into the scratch folder, and points it and its flags at the copies. */
export function withHeadersOnDisk(reproducer: Reproducer, args: string[], { scratch }: Session) {
  const { headers, directory: original = '/' } = reproducer;
  if (!headers) return { reproducer, args };
  const names = Object.keys(headers).map((name) => normalize(name));
  const folders = (reproducer.otherSources ?? []).map(({ name }) => normalize(dirname(`./${name}`)));
  const levelsUp = Math.max(0, ...[...names, ...folders].map((name) => name.split('/').lastIndexOf('..') + 1));
  // A header may be reached as ../same-folder/a.h, so the folders keep their names.
  const directory = join(scratch.freshDirectory(), ...Array<string>(levelsUp).fill('up'), resolve('/', original));
  for (const folder of ['.', ...folders]) mkdirSync(join(directory, folder), { recursive: true });
  for (const [name, content] of Object.entries(headers)) {
    if (isAbsolute(name)) throw errorOf('absolute-header', { name });
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  const copyOf = (path: string) => {
    const copy = join(directory, relative(original, path));
    return names.some((name) => !relative(copy, join(directory, name)).startsWith('..')) ? copy : path;
  };
  // -I/bug/include   -include /bug/config.h
  const redirected = (flags: string[]) =>
    flags.map((flag, index) => {
      const [, option = '', path] = /^(-[\w-]+=?)?(\/.*)/s.exec(flag) ?? [];
      return path && headerOption.test(option || (flags[index - 1] ?? '')) ? option + copyOf(path) : flag;
    });
  const otherSources = reproducer.otherSources?.map((it) => ({ ...it, args: it.args && redirected(it.args) }));
  return { reproducer: { ...reproducer, directory, otherSources }, args: redirected(args) };
}
