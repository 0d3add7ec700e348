// Sorts the recorded commands of a build into compiles and links.
import { once, sortBy } from 'lodash-es';
import { existsSync, readFileSync } from 'node:fs';
import { parse, relative, resolve } from 'node:path';
import { sha256 } from '../../base/storage/cache';
import type { Invocation } from './recorder';

/** One source file under its flags. */
export interface Unit {
  /** From the project's folder. */
  name: string;
  source: string;
  isCxx: boolean;
  cwd: string;
  /** Without the source, the output and the options that write dependencies. */
  flags: string[];
  /** Where the links read its object. */
  object: string;
  /** The command compiled and linked at once, so the build left no object. */
  isLinkedAtOnce: boolean;
  /** The build has removed its object, and this is a copy. */
  removed?: string;
}

export type Link = Omit<Invocation, 'status' | 'copy'> & { output: string };

const takesValue =
  /^-(o|x|[DUILlT]|M[FTQJ]|i(nclude|quote|system|dirafter|macros|sysroot)|X\w+|mllvm|target|arch|z|-param|-sysroot)$/;
const isSource = (word: string) => /^[^-].*\.(c|cc|cpp|cxx|c\+\+|C)$/.test(word);
const onlyLinks = /^-(l|L|Wl,|Xlinker$|shared$|rdynamic$|static|s$|(no-)?pie$|fuse-ld=|z$|T)/;
/** Link-time optimisation would move the passes out of the compiles. */
const isLeftOut = /^-(c$|o|M|Wp,-M|flto|ffat-lto|pipe$|f(no-)?(diagnostics-color|color-diag))/;

/** Each option with its value. */
function grouped(args: readonly string[]): string[][] {
  const groups: string[][] = [];
  for (let at = 0; at < args.length;) groups.push(args.slice(at, (at += takesValue.test(args[at]!) ? 2 : 1)));
  return groups;
}

export function unitsOf({ isCxx, cwd, args }: Invocation, root: string): Unit[] {
  const groups = grouped(args);
  if (groups.some(([word]) => /^-(E|S|MM?|fsyntax-only|###)$/.test(word!))) return [];
  const flags = groups
    .filter(([word]) => word!.startsWith('-') && !isLeftOut.test(word!) && !onlyLinks.test(word!))
    .flat();
  const isLinkedAtOnce = !args.includes('-c');
  return groups
    .filter(([word]) => isSource(word!))
    .map(([word]) => {
      const source = resolve(cwd, word!);
      const output = outputOf(groups) ?? (isLinkedAtOnce ? 'a.out' : `${parse(source).name}.o`);
      const object = resolve(cwd, isLinkedAtOnce ? `${output}-${sha256(source).slice(0, 8)}.o` : output);
      return {
        name: relative(root, source),
        source,
        isCxx: isCxx || !source.endsWith('.c'),
        cwd,
        flags,
        object,
        isLinkedAtOnce,
      };
    });
}

const outputOf = (groups: string[][]) =>
  groups.flatMap(([word, value]) => (word === '-o' ? value! : (/^-o(.+)/.exec(word!)?.[1] ?? []))).at(-1);

const isObject = (word: string) => /^[^-].*\.(l?o|os|obj)$/.test(word);
const contentOf = (path: string) => sha256(readFileSync(path));

/** The objects that commands read and no compile wrote, by their content. */
function movedObjects(invocations: readonly Invocation[], root: string): Map<string, string> {
  const written = new Set(invocations.flatMap((it) => unitsOf(it, root)).map(({ object }) => object));
  const read = invocations.flatMap(({ cwd, args }) => args.filter(isObject).map((word) => resolve(cwd, word)));
  const moved = [...new Set(read)].filter((path) => !written.has(path) && existsSync(path));
  return new Map(moved.map((path) => [contentOf(path), path]));
}

/** What is left of the build. A configure script's probes are not, as it removes their files. */
export function planOf(invocations: readonly Invocation[], root: string): { units: Unit[]; links: Link[] } {
  const units = new Map<string, Unit>();
  const links = new Map<string, Link>();
  const moved = once(() => movedObjects(invocations, root));
  const located = (unit: Unit, copy: string | undefined): Unit | undefined => {
    if (unit.isLinkedAtOnce || existsSync(unit.object)) return unit;
    if (!copy) return undefined;
    const object = moved().get(contentOf(copy));
    return object ? { ...unit, object } : { ...unit, removed: copy };
  };
  for (const invocation of invocations.filter(({ status }) => status === 0)) {
    const { isCxx, cwd, args, copy } = invocation;
    const own = unitsOf(invocation, root);
    const groups = grouped(args);
    const output = resolve(cwd, outputOf(groups) ?? 'a.out');
    const isLink =
      !args.includes('-c') && (own.length > 0 || groups.some(([word]) => isObject(word!) || /^[^-].*\.a$/.test(word!)));
    const isProbe =
      /\/(CMakeFiles\/[\d.]+|CMakeScratch|CMakeTmp|meson-private)(\/|$)/.test(cwd) ||
      output.includes('/meson-private/');
    if (isProbe || !own.every(({ source }) => existsSync(source)) || (isLink && !existsSync(output))) continue;
    for (const unit of own.flatMap((it) => located(it, own.length === 1 ? copy : undefined) ?? []))
      units.set(unit.object, unit);
    if (!isLink) continue;
    const objectFor = (word: string) => own.find(({ source }) => source === resolve(cwd, word))?.object ?? word;
    links.delete(output);
    links.set(output, {
      isCxx,
      cwd,
      output,
      args: groups.flatMap((group) => (isSource(group[0]!) ? objectFor(group[0]!) : group)),
    });
  }
  return { units: sortBy([...units.values()], 'name', 'object'), links: [...links.values()] };
}

/** For its source after the preprocessor. Debug information would only slow every trial. */
export const flagsAfterPreprocessing = ({ flags }: Unit) =>
  grouped(flags)
    .filter(([word]) => !/^-([DUIWx]|i[a-z]+$|isystem|g(?!cc)|pedantic)/.test(word!))
    .flat();
