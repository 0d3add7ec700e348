// Chooses the functions to compare between two modules.
import { isInternal, type IrFunction, type Module } from '../../model';
import { isLibraryName } from '../calls/library-names';
import { isVisible, unstableNames } from './names';

/** A function to run on both sides. */
export interface Entry {
  before: IrFunction;
  after: IrFunction;
  /** The functions and globals that either side may reach from it. */
  reached: Set<string>;
  /** The names that may stand for different globals on the two sides. */
  unstable: Set<string>;
}

/**
 * Which functions are run. A pass that sees the module may fit an internal function to its callers, so `all` is sound
 * only for passes that see one function.
 */
export type Scope = 'external' | 'all' | 'main';

const globalName = /@(?:"[^"]*"|[-\w.$]+)/g;

/** The text of each function and global, freed of the numbers of attribute groups and metadata. */
function contentsOf(module: Module): Map<string, string> {
  const groups = new Map([...module.text.matchAll(/^attributes (#\d+) = (.*)/gm)].map((match) => [match[1], match[2]]));
  const resolved = (text: string) =>
    text
      .replace(/^\s*#dbg_.*\n|,? !dbg !\d+|\s*;[^"\n]*$/gm, '')
      .replace(/[#!]\d+/g, (name) => groups.get(name) ?? module.metadata.get(name)?.replace(/!\d+/g, '') ?? name);
  return new Map([...module.functions.values(), ...module.globals.values()].map((it) => [it.name, resolved(it.text)]));
}

const signatureOf = ({ result, parameters }: IrFunction) =>
  [result, ...parameters.map((it) => it.type)].map((it) => it.text).join();

/** What decides how an unknown function is modelled. */
const promisesOf = ({ attributes, parameters, resultAttributes }: IrFunction) =>
  JSON.stringify(
    [attributes, resultAttributes, ...parameters.map((it) => it.attributes)].map((it) =>
      [...it]
        .filter(([name]) =>
          /^(memory|read|write|will|no(unwind|return|undef|alias|nnull)|returned|deref|range|align$)/.test(name),
        )
        .sort(),
    ),
  );

/** The functions whose behaviour may have changed, and why others that did cannot be compared. */
export function entriesOf(source: Module, target: Module, scope: Scope): { entries: Entry[]; gaps: string[] } {
  const sides = [contentsOf(source), contentsOf(target)] as const;
  const isChanged = (name: string) => sides[0].get(name) !== sides[1].get(name) && !name.startsWith('@llvm.');
  const gaps = [...source.unread, ...target.unread].map((line) => `the line \`${line.slice(0, 60)}\``);
  if (sides[0].get('@llvm.global_ctors') !== sides[1].get('@llvm.global_ctors')) {
    return { entries: [], gaps: ['a change of @llvm.global_ctors'] };
  }
  const mentions = new Map<string, string[]>();
  const reachedFrom = (start: string) => {
    const reached = new Set([start]);
    for (const name of reached) {
      if (!mentions.has(name))
        mentions.set(
          name,
          sides.flatMap((side) => side.get(name)?.match(globalName) ?? []),
        );
      for (const next of mentions.get(name)!) reached.add(next);
    }
    return reached;
  };
  const isModelledAlike = (name: string) => {
    const [before, after] = [source.functions.get(name), target.functions.get(name)];
    if (!after || after.defined || name.startsWith('@llvm.') || isLibraryName(name)) return true;
    return !!before && !before.defined && promisesOf(before) === promisesOf(after);
  };

  const unstable = unstableNames(source, target);
  const isMistakable = (name: string) => unstable.has(name) && isVisible(name, [source, target]);

  const entries: Entry[] = [];
  const covered = new Set<string>();
  for (const before of source.functions.values()) {
    const after = target.functions.get(before.name);
    if (
      !before.defined ||
      !after?.defined ||
      (scope === 'main' ? before.name !== '@main' : scope === 'external' && isInternal(before))
    )
      continue;
    const reached = reachedFrom(before.name);
    for (const name of reached) covered.add(name);
    if (![...reached].some(isChanged)) continue;
    if (unstable.has(before.name) || [...reached].some(isMistakable))
      gaps.push('a global that is new, renamed or renumbered');
    else if (signatureOf(before) !== signatureOf(after)) gaps.push('a function whose type changes');
    else if (isLibraryName(before.name, true)) gaps.push("a definition of one of the library's functions");
    else if (![...reached].every(isModelledAlike)) gaps.push('a declaration that is new, or whose attributes change');
    else entries.push({ before, after, reached, unstable });
  }
  const isMissed = ({ name, defined }: IrFunction) =>
    defined && target.functions.get(name)?.defined && isChanged(name) && !covered.has(name);
  if (scope === 'external' && [...source.functions.values()].some(isMissed))
    gaps.push('an internal function that nothing calls');
  // A function that itself changed is the likelier to be wrong, and the plainer to explain.
  entries.sort(
    (a, b) => Number(isChanged(b.before.name)) - Number(isChanged(a.before.name)) || a.reached.size - b.reached.size,
  );
  return { entries, gaps };
}
