// Translates Alive2's instructions into LLVM IR.
import { splitOutside } from '../../ir/brackets';
import { functionAttributes, parameterAttributes } from './attributes';
import { intrinsicFor } from './intrinsics';
import { isType, readOperand, spell, Untranslatable, type Operand } from './operands';

/** What the instructions of one module need declared or remembered. */
export interface Scope {
  /** By the function's name. */
  declarations: Map<string, string>;
  /** Of the results of overflow checks, which Alive2 prints with their padding. */
  pairTypes: Map<string, string>;
}

const modifier = /^(nsw|nuw|nusw|inbounds|exact|disjoint|nneg|samesign|fast|nnan|ninf|nsz|arcp|contract|reassoc|afn)$/;
const binary = /^(f?(add|sub|mul)|[suf](div|rem)|shl|[al]shr|and|x?or|[if]cmp)$/;
const typedOperands = /^(select|freeze|fneg|(extract|insert)element|ret)$/;
const cast = /^([sz]ext|trunc|bitcast|ptrto(int|addr)|inttoptr|[su]itofp|fpto[su]i|fpext|fptrunc)$/;

/** One instruction without its `name =`. It may become several, on one line, of which the last has the name. */
export function instruction(name: string | undefined, text: string, scope: Scope): string {
  const named = (code: string) => (name ? `${name} = ${code}` : code);
  const words = splitOutside(text.replace(/^(must)?tail /, ''), ' ');
  const opcode = words.shift()!;
  const modifiers = words.findIndex((word) => !modifier.test(word));
  const flags = words.splice(0, Math.max(0, modifiers));
  if (/^[if]cmp$/.test(opcode)) flags.push(words.shift()!);
  const head = [opcode, ...flags].join(' ');
  const to = words.at(-2) === 'to' ? words.splice(-2)[1] : /^[su]cmp$/.test(opcode) ? words.shift() : undefined;
  // memset ptr %p align 4, i8 0, i64 8
  const rest = words.join(' ').replace(/(\S*[^\s,]) align (\d+),/g, 'align($2) $1,');
  const parts = splitOutside(rest, ',');
  const typed = (count = parts.length) => parts.slice(0, count).map((part) => spell(readOperand(part)));

  if (/rounding=|exceptions=|, signaling/.test(rest)) throw new Untranslatable();
  if (/^(ret void|unreachable|br label .*|\])$/.test(text)) return text;
  if (text === 'assume i1 0') return 'unreachable';
  if (opcode === 'call') return named(call(rest, scope));
  if (opcode === 'gep') return elementPointer(name!, flags, parts);
  if (opcode === 'phi') return named(phi(head, rest));
  if (typedOperands.test(opcode)) return named(`${head} ${typed().join(', ')}`);
  if (to && cast.test(opcode)) return named(`${head} ${typed(1)} to ${to}`);
  if (binary.test(opcode)) {
    const left = readOperand(parts[0]);
    return named(`${head} ${spell(left)}, ${readOperand(parts[1], left.type).value}`);
  }
  switch (opcode) {
    case 'br':
    case 'switch':
      return `${opcode} ${[...typed(1), ...parts.slice(1)].join(', ')}`;
    case 'store':
    case 'insertvalue':
      return named(`${opcode} ${[...typed(2), ...parts.slice(2)].join(', ')}`);
    case 'load':
      return named(`load ${[parts[0], spell(readOperand(parts[1])), ...parts.slice(2)].join(', ')}`);
    case 'extractvalue': {
      const { type, value } = readOperand(parts[0]);
      const pair = scope.pairTypes.get(value);
      return named(
        `extractvalue ${pair ?? type} ${value}, ${pair ? Number(parts[1] !== '0') : parts.slice(1).join(', ')}`,
      );
    }
    case 'shufflevector': {
      const mask = parts.slice(2).map((lane) => `i32 ${lane === '4294967295' ? 'poison' : lane}`);
      return named(`shufflevector ${typed(2).join(', ')}, <${mask.length} x i32> <${mask.join(', ')}>`);
    }
    case 'alloca': {
      const [size, count] = (parts[0] ?? '').split(' x ');
      const times = count ? [spell(readOperand(count))] : [];
      return named(`alloca ${[ofSize(readOperand(size).value), ...times, parts[1]].join(', ')}`);
    }
  }
  // A case of a switch.
  if (isType(opcode)) return text;
  const first = readOperand(parts[0]);
  const intrinsic = intrinsicFor(opcode, [first, ...parts.slice(1).map((part) => readOperand(part, first.type))], to);
  if (!intrinsic) throw new Untranslatable();
  const { name: callee, result, operands } = intrinsic;
  if (result.startsWith('{')) scope.pairTypes.set(name!, result);
  scope.declarations.set(callee, `declare ${result} ${callee}(${operands.map(({ type }) => type).join(', ')})`);
  const alignmentOf = ({ attributes }: Operand) => (opcode.startsWith('mem') ? attributes.slice(-1) : []);
  const given = operands.map((operand) => argument({ ...operand, attributes: alignmentOf(operand) }));
  return named(`${['call', ...flags, result].join(' ')} ${callee}(${given.join(', ')})`);
}

export function argument({ type, attributes, value }: Operand): string {
  return [type, ...parameterAttributes(attributes), value].join(' ').trim();
}

// i32 @printf(noundef ptr @text..., i32 %x) nothrow
export function readSignature(text: string) {
  const [, result, callee, tail] = /^(.*?) ?([@%][^\s(]+)(\(.*)$/.exec(text) ?? [];
  if (!callee) throw new Untranslatable();
  const [list = '', ...attributes] = splitOutside(tail!, ' ');
  const parameters = splitOutside(list.slice(1, -1), ',');
  return { result: result || 'void', callee, parameters, attributes: functionAttributes(attributes.join(' ')) };
}

function call(text: string, { declarations }: Scope): string {
  const { result, callee, parameters, attributes } = readSignature(text);
  const operands = parameters.map((parameter) => {
    // The call's own attributes stand before the type, and those that a parameter brings along after it.
    const words = splitOutside(parameter.replace(/\.\.\.$/, ''), ' ');
    return { ...readOperand(words.join(' ')), attributes: words.slice(0, words.findIndex(isType)) };
  });
  const fixed = parameters.findIndex((parameter) => parameter.endsWith('...')) + 1;
  const types = operands.map(({ type }) => type);
  const list = (fixed > 0 ? [...types.slice(0, fixed), '...'] : types).join(', ');
  if (callee.startsWith('@') && !declarations.has(callee))
    declarations.set(callee, `declare ${result} ${callee}(${list})`);
  const type = fixed > 0 ? `${result} (${list})` : result;
  const target = `${callee}(${operands.map(argument).join(', ')})`;
  return ['call', ...attributes.result, type, target, ...attributes.own].join(' ');
}

// ptr %p, 40 x i64 %i, 4 x i64 2
function elementPointer(name: string, flags: string[], [base, ...indices]: string[]): string {
  let pointer = readOperand(base);
  const steps = indices.filter((index, at) => at === indices.length - 1 || !index.endsWith(' 0'));
  const code = (steps.length > 0 ? steps : ['1 x i64 0']).map((step, at, all) => {
    const [, size = '', index] = /^(\d+) x (.*)/.exec(step) ?? [];
    const offset = readOperand(index);
    const value = at === all.length - 1 ? name : `${name}.${at}`;
    const line = `${value} = ${['getelementptr', ...flags, ofSize(size)].join(' ')}, ${spell(pointer)}, ${spell(offset)}`;
    const widens = offset.type.startsWith('<') && !pointer.type.startsWith('<');
    pointer = { ...pointer, value, type: widens ? offset.type.replace(/i\d+/, pointer.type) : pointer.type };
    return line;
  });
  return code.join('  ');
}

// i32 [ 0, %entry ], [ noundef %x, %loop ]
function phi(head: string, text: string): string {
  const at = text.indexOf(' [ ');
  const type = text.slice(0, at);
  const incoming = splitOutside(text.slice(at), ',').map((pair) => {
    const [value, block] = splitOutside(pair.slice(1, -1), ',');
    return `[ ${readOperand(value, type).value}, ${block} ]`;
  });
  return `${head} ${type} ${incoming.join(', ')}`;
}

/** Alive2 knows only the size of a type in memory. */
function ofSize(bytes: string): string {
  return /^[1248]$/.test(bytes) ? `i${8 * Number(bytes)}` : `[${bytes} x i8]`;
}
