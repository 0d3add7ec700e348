// Decides which names stand for the same global in two modules.
import { isInternal, type Global, type IrFunction, type Module } from '../../model';

const isNumber = (name: string) => /^@\d+$/.test(name);
const entitiesOf = ({ globals, functions }: Module) => new Map<string, Global | IrFunction>([...globals, ...functions]);
const kindOf = (it: Global | IrFunction) =>
  'kind' in it ? (it.kind === 'alias' ? 'alias' : `variable of ${it.type.text}`) : 'function';

const isExternallyInitialized = ({ attributes }: Global | IrFunction) => attributes.has('externally_initialized');
const hasKnownContents = (it: Global) =>
  !!it.initializer && !isExternallyInitialized(it) && (it.kind !== 'global' || isInternal(it));

/**
 * The names that do not. An unnamed global's number shifts when another is added or removed, and a global that takes
 * the place of an alias, or of a global with other linkage, takes its name too.
 */
export function unstableNames(source: Module, target: Module): Set<string> {
  const [before, after] = [entitiesOf(source), entitiesOf(target)];
  const numbers = [...before.keys(), ...after.keys()].filter(isNumber);
  const isAlike = (name: string) =>
    before.has(name) && after.has(name) && kindOf(before.get(name)!) === kindOf(after.get(name)!);
  const unstable = new Set(numbers.every(isAlike) ? [] : numbers);
  for (const [name, old] of source.globals) {
    const now = target.globals.get(name);
    if (now && ((old.kind === 'alias') !== (now.kind === 'alias') || isInternal(old) !== isInternal(now)))
      unstable.add(name);
  }
  // A new variable whose contents are an input may be an old one, or a part of one.
  for (const [name, now] of target.globals) if (!source.globals.has(name) && !hasKnownContents(now)) unstable.add(name);
  return unstable;
}

/** Whether both sides must agree on what it is, since code outside the modules can use it. */
export const isVisible = (name: string, modules: Module[]) =>
  modules.some(({ globals, functions }) => {
    const it = globals.get(name) ?? functions.get(name);
    return it && (!isInternal(it) || isExternallyInitialized(it));
  });

/** An `available_externally` definition may be discarded, since the one in another module is the same. */
export function restoreDiscardedDefinitions(source: Module, target: Module): void {
  for (const [name, { linkage, initializer }] of source.globals) {
    const declared = target.globals.get(name);
    if (linkage === 'available_externally' && declared) declared.initializer ??= initializer;
  }
}
