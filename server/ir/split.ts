// Splits a module, so that a few of its functions can be compiled on their own and linked with the rest.
import { memoize, sortBy } from 'lodash-es';
import { definitionsOf, globalName } from './functions';
import { isInternal, type Global, type IrFunction, type Module } from './model';
import { readModule } from './reader';
import { countLines } from './text';

const linkages = 'private|internal|available_externally|linkonce(?:_odr)?|weak(?:_odr)?|common|external';
const placement = new RegExp(`^(?:(?:${linkages}) )?(?:dso_\\w+ )?(?:(?:hidden|protected) )?`);
/** A longer function is seldom inlined, and would cost time in every trial. */
const longestInlined = 400;

const namesIn = (text: string) => text.replace(/^\s*;.*/gm, '').match(globalName) ?? [];
const isSpecial = ({ name }: Global) => name.startsWith('@llvm.');
/** Each side can have a copy of its own. */
const isCopied = (global: Global) =>
  global.kind === 'constant' &&
  isInternal(global) &&
  (global.attributes.has('unnamed_addr') || global.text.includes('blockaddress('));

/** With another linkage, and visible to the other side where it was internal. */
function relinked(definition: IrFunction | Global, linkage: string): string {
  const [, head, rest] = /^(define |\S+ = |@".*?" = )([^]*)/.exec(definition.text)!;
  const visibility = isInternal({ linkage })
    ? ''
    : isInternal(definition)
      ? 'hidden '
      : placement.exec(rest!)![0].replace(new RegExp(`^(${linkages}) `), '');
  return `${head}${linkage && `${linkage} `}${visibility}${rest!.replace(placement, '').replace(/^(.*?),? comdat(\(.*?\))?/, '$1')}`;
}

function declarationOf(definition: IrFunction | Global): string {
  if (!('kind' in definition)) {
    const head = relinked(definition, '').split('\n')[0]!;
    return head.replace(/^define/, 'declare').replace(/( (personality|prefix|prologue) .*| ![\w.]+ !\d+.*| \{.*)$/, '');
  }
  const { name, kind, type, attributes, align } = definition;
  const local = attributes.has('thread_local') ? 'thread_local ' : '';
  const stored = kind === 'global' ? `${type.text}${align ? `, align ${align}` : ''}` : 'i8';
  return `${name} = external ${isInternal(definition) ? 'hidden ' : ''}${local}global ${stored}`;
}

/** The module's text with each function and global replaced. */
export function rewritten(module: Module, rewrite: (item: IrFunction | Global) => string): string {
  const items = [...module.functions.values(), ...module.globals.values()].sort((a, b) => a.start - b.start);
  const parts = items.map((item, at) => module.text.slice(items[at - 1]?.end ?? 0, item.start) + rewrite(item));
  return (parts.join('') + module.text.slice(items.at(-1)?.end ?? 0))
    .replace(/^; Function Attrs.*\n/gm, '')
    .replace(/\n{3,}/g, '\n\n');
}

export class SplitModule {
  private readonly module: Module;
  private readonly inlinees = memoize((owner: IrFunction) =>
    namesIn(owner.text).flatMap((name) => {
      const callee = this.module.functions.get(name);
      const isSmall =
        callee?.defined && !callee.attributes.has('noinline') && countLines(callee.text) <= longestInlined;
      return isSmall && owner.text.includes(`${name}(`) && !/^(weak|linkonce)$/.test(callee.linkage) ? callee : [];
    }),
  );

  constructor(ir: string) {
    this.module = readModule(ir);
  }

  /** Those that can be taken out, each before the callers that would inline it. */
  get functions(): IrFunction[] {
    const own = definitionsOf(this.module).filter(
      ({ linkage, name }) => linkage !== 'available_externally' && !/^@\d/.test(name),
    );
    return sortBy(own, (it) => this.withInlinees([it]).size);
  }

  /** The whole module, in which any function gives way to another definition. */
  rest(): string {
    return rewritten(this.module, (item) => {
      if ('kind' in item) return isInternal(item) && !isCopied(item) ? relinked(item, '') : item.text;
      return item.defined && !/^(available_externally|linkonce|weak)/.test(item.linkage)
        ? relinked(item, 'weak')
        : item.text;
    });
  }

  /** These functions, with private copies of what they may inline, and declarations of all else that they name. */
  part(chosen: readonly IrFunction[]): string {
    const bodies = this.withInlinees(chosen);
    const named = new Set([...bodies].flatMap(({ text }) => namesIn(text)));
    for (const name of named) {
      const global = this.module.globals.get(name);
      if (global?.kind === 'constant') for (const inner of namesIn(global.text)) named.add(inner);
    }
    return rewritten(this.module, (item) => {
      if (!named.has(item.name)) return '';
      if (!('kind' in item)) {
        if (!item.defined) return item.text;
        return bodies.has(item) ? relinked(item, chosen.includes(item) ? '' : 'internal') : declarationOf(item);
      }
      if (isSpecial(item)) return '';
      if (!item.initializer || isCopied(item)) return item.text;
      // Passes fold loads from a constant, so they have to see its value.
      return item.kind === 'constant' ? relinked(item, 'available_externally') : declarationOf(item);
    }).replace(/^module asm .*\n/gm, '');
  }

  private withInlinees(roots: readonly IrFunction[]): Set<IrFunction> {
    const all = new Set(roots);
    for (const caller of all) for (const callee of this.inlinees(caller)) all.add(callee);
    return all;
  }
}
