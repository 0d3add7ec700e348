// Cuts a module down to some of its functions.
import type { IrFunction, Module } from './model';

export const globalName = /@(?:[\w.$-]+|"[^"]*")/g;

export const definitionsOf = ({ functions }: Module) => [...functions.values()].filter(({ defined }) => defined);

/** The module with only these definitions, and those that they or any global refer to. What is left means the same. */
export function keepingFunctions(module: Module, roots: readonly IrFunction[]): string {
  const definitions = definitionsOf(module);
  const without = (removed: IrFunction[]) =>
    [0, ...removed.map(({ end }) => end)].map((from, at) => module.text.slice(from, removed[at]?.start)).join('');
  const kept = new Set(roots);
  const keepNamed = (text: string) => {
    for (const [name] of text.replace(/^\s*;.*/gm, '').matchAll(globalName)) {
      const named = module.functions.get(name);
      if (named?.defined) kept.add(named);
    }
  };
  keepNamed(without(definitions));
  // A set's iterator also visits what is added meanwhile.
  for (const { text } of kept) keepNamed(text);
  return without(definitions.filter((definition) => !kept.has(definition))).replace(/\n{3,}/g, '\n\n');
}
