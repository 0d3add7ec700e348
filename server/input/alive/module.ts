// Translates a function, as Alive2 prints it, into a module of LLVM IR.
import { splitOutside } from '../../ir/brackets';
import type { Line } from '../lines';
import { argument, instruction, readSignature, type Scope } from './instructions';
import { isType, readOperand, Untranslatable } from './operands';

const longestLine = 10_000;
/** On one line. They may nest, and are read by recursion. */
const mostAggregates = 200;
const terminator = /^(ret|br|unreachable|\])/;

/** The IR of a function as Alive2 prints it. Each line keeps its place, so that errors point into the report. */
export function aliveToIr(lines: Line[]): string {
  const scope: Scope = { declarations: new Map(), pairTypes: new Map() };
  const module = new Module(scope);
  for (const { text, number } of lines) {
    try {
      if (text.length > longestLine || text.split('{').length > mostAggregates) throw new Untranslatable();
      module.add(withPlainNames(text.trim()));
    } catch (error) {
      if (error instanceof Untranslatable) error.line = { text, number };
      throw error;
    }
  }
  return `${[...module.lines, ...scope.declarations.values(), ...module.metadata].filter((line, index) => line || index < lines.length).join('\n')}\n`;
}

/** `%#3` is no name in IR, and a bare number would have to come in order. */
function withPlainNames(text: string): string {
  const plain = (name: string) =>
    name
      .replace(/^#?(?=\d)/, 'v')
      .replace(/^#/, '')
      .replace(/[^\w.$-]/g, '.');
  const names = /(?<=^|[\s(])[%@][^\s,():\]]+?(?=(\.\.\.)?([\s,():\]]|$))/g;
  return text.replace(/^(?!%)(?=[^\s:]+:$)/, '%').replace(names, (name) => name[0] + plain(name.slice(1)));
}

class Module {
  readonly lines: string[] = [];
  readonly metadata: string[] = [];
  /** Names that Alive2 gives to a constant, or to a value with a fact attached. */
  private readonly aliases = new Map<string, string>();
  private blockIsOpen = false;

  constructor(private readonly scope: Scope) {}

  add(text: string): void {
    this.lines.push(this.translate(text).replace(/%[\w.$-]+/g, (name) => this.aliases.get(name) ?? name));
  }

  private translate(text: string): string {
    if (/^(\}|;.*|target .*|)$/.test(text)) return text;
    if (/^(define|declare) /.test(text)) return this.signature(text);
    // Constants too, since Alive2 gives them their values by stores at the start of the function.
    const global = /^(@\S+) = (?:global|constant) (\d+|\?) bytes(, exec)?(, align \d+)/.exec(text);
    if (global) return global[3] ? '' : `${global[1]} = external global [${Number(global[2]) || 0} x i8]${global[4]}`;
    const label = /^%(\S+):$/.exec(text)?.[1];
    if (label) return `${this.blockIsOpen ? `  br label %${label}  ` : ''}${label}:`;

    const [, name, code = ''] = /^(?:(%\S+) = )?(.*)$/s.exec(text)!;
    if (code.startsWith('assume_')) return '';
    if (name && (code.startsWith('!') || isType(splitOutside(code, ' ')[0] ?? ''))) return this.alias(name, code);
    const translated = instruction(name, code, this.scope);
    this.blockIsOpen = !terminator.test(translated);
    return `  ${translated}`;
  }

  private signature(text: string): string {
    const keyword = text.split(' ', 1)[0]!;
    const { result, callee, parameters, attributes } = readSignature(
      text.slice(keyword.length + 1).replace(/ ?\{$/, ''),
    );
    this.scope.declarations.set(callee, '');
    const list = parameters.map((parameter) => {
      if (parameter === '...') return parameter;
      return keyword === 'define'
        ? argument(readOperand(parameter))
        : argument({ ...readOperand(`${parameter} %_`), value: '' });
    });
    const words = [keyword, ...attributes.result, result, `${callee}(${list.join(', ')})`, ...attributes.own];
    return [...words, ...(keyword === 'define' ? ['{'] : [])].join(' ');
  }

  // %y = <2 x i8> { undef, 1 }   %y = !range i32 %x, i32 0, i32 33
  private alias(name: string, code: string): string {
    const [operand, low, high] = splitOutside(code.replace(/^!\w+ /, ''), ',');
    const read = readOperand(operand);
    const value = this.aliases.get(read.value) ?? read.value;
    this.aliases.set(name, value);
    if (!code.startsWith('!range') || !high) return '';
    const [from, to] = [readOperand(low), readOperand(high)];
    const at = this.lines.findLastIndex((line) => line.startsWith(`  ${value} = `) || line.startsWith('define'));
    const definition = this.lines[at] ?? '';
    if (definition.startsWith('define')) {
      const range = `range(${from.type} ${from.value}, ${to.value}) `;
      this.lines[at] = definition.replace(/%[\w.$-]+/g, (parameter) => (parameter === value ? range : '') + parameter);
    } else if (/ = (load|call) /.test(definition)) {
      this.lines[at] += `, !range !${this.metadata.length}`;
      this.metadata.push(`!${this.metadata.length} = !{${from.type} ${from.value}, ${to.type} ${to.value}}`);
    }
    return '';
  }
}
