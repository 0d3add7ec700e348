// Finds the sources and headers that make up one program.
import { posix } from 'node:path';
import { outputFor } from './chains';
import type { FoundCommand } from './commands';
import type { Findings, FoundSource } from './findings';
import { isC, languageOfName } from './language';

/** One source of a program, and the command that compiles it. */
export interface Unit {
  source: FoundSource;
  command: FoundCommand;
}

const isCName = (name: string) => isC(languageOfName(name) ?? 'll');
const compilesOnly = ({ words }: FoundCommand) => words.some((word) => /^-([cSE]|cc1|fsyntax-only)$/.test(word));

/** Where a command names as many C files as the text shows without a name, they are taken in order. */
export function nameSources({ sources, commands }: Findings): void {
  const unnamed = sources.filter(({ name, language }) => !name && isC(language));
  const unseen = ({ inputs }: FoundCommand) =>
    inputs.filter((file) => isCName(file) && !sources.some(({ name }) => name === file));
  const linksSeveral = commands.some((command) => !compilesOnly(command) && command.inputs.length > 1);
  const names = [...new Set(commands.flatMap(unseen))];
  if (linksSeveral && names.length === unnamed.length) unnamed.forEach((source, index) => (source.name = names[index]));
}

/**
 * The sources that a command links into one program, where there are several: those that it compiles itself, and
 * those whose objects earlier commands wrote. The first that is optimised leads. `own` is the source behind `%s`.
 */
export function unitsLinkedBy(
  link: FoundCommand,
  commands: FoundCommand[],
  sources: FoundSource[],
  own: FoundSource,
): Unit[] {
  if (compilesOnly(link) || link.inputs.length < 2 || !['clang', 'gcc'].includes(link.compiler)) return [];
  const earlier = commands.slice(0, Math.max(0, commands.indexOf(link))).reverse();
  const sourceNamed = (file: string) => (file === '%s' ? own : sources.find(({ name }) => name === file));
  const units = [...new Set(link.inputs)].flatMap((file) => {
    const direct = sourceNamed(file);
    if (direct) return [{ source: direct, command: link }];
    const inputOf = (command: FoundCommand) => command.inputs.find((input) => outputFor(command, input) === file);
    const command = earlier.find(inputOf);
    const source = command && sourceNamed(inputOf(command)!);
    return source ? [{ source, command }] : [];
  });
  const isPlain = ({ command }: Unit) => Number(!command.words.some((word) => /^-O[^0]|^-O$/.test(word)));
  return units.length > 1 ? units.sort((a, b) => isPlain(a) - isPlain(b)) : [];
}

/** With no command, named C files of which just one has `main` are taken for one program. */
export function sourcesOfOneProgram(sources: FoundSource[]): FoundSource[] {
  const files = sources.filter(({ name, language }) => name && isC(language));
  const mains = files.filter(({ content }) => /\bmain\s*\(/.test(content.toString('latin1')));
  return files.length > 1 && mains.length === 1 ? files : [];
}

/** The headers at hand that the sources include, directly or not, by the names that they use. */
export function headersOf(contents: Buffer[], { headers }: Findings): Record<string, Buffer> | undefined {
  const included = new Map<string, Buffer>();
  const texts = headers.length > 0 ? contents.map((content) => ({ content, folder: '.' })) : [];
  for (const { content, folder } of texts) {
    for (const [, written] of content.toString('latin1').matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([\w./+-]+)[">]/gm)) {
      const isAt = (path: string) => headers.find(({ name }) => `/${name}`.endsWith(`/${path}`));
      const name = [posix.join(folder, written!), posix.normalize(written!)].find(isAt) ?? posix.normalize(written!);
      const header = isAt(name) ?? headers.find((each) => each.name === posix.basename(name));
      if (!header || included.has(name) || posix.isAbsolute(name)) continue;
      included.set(name, header.content);
      texts.push({ content: header.content, folder: posix.dirname(name) });
    }
  }
  return included.size > 0 ? Object.fromEntries(included) : undefined;
}

/** The C with a `main` that calls a function which only this IR defines. */
export function driverOf({ language, content }: FoundSource, sources: FoundSource[]): FoundSource | undefined {
  const defined =
    language === 'll'
      ? Array.from(content.toString('latin1').matchAll(/^define [^@\n]*@(\w+)\(/gm), ([, name]) => name)
      : [];
  if (defined.includes('main')) return undefined;
  return sources.find((source) => {
    const text = isC(source.language) ? source.content.toString('latin1') : '';
    const calls = (name?: string) =>
      new RegExp(`\\b${name}\\s*\\(`).test(text) &&
      !new RegExp(`^\\w[\\w *]*\\b${name}\\s*\\([^;{]*\\)\\s*\\{`, 'm').test(text);
    return /\bmain\s*\(/.test(text) && defined.slice(0, 100).some(calls);
  });
}
