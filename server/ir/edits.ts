// Makes small random edits of IR, to find similar inputs that pass or still fail.
import type { Random } from '../base/random';
import { editSites, type EditSite } from './edit-sites';
import { localName, renamed } from './text';

export interface EditedIr {
  description: string;
  text: string;
}

interface Edit {
  description: string;
  apply(): string[];
}

type EditKind = (instruction: EditSite, lines: string[], random: Random) => Edit[];

// A large file has far more edits than any budget, and listing them all would cost more than trying a few.
const mostInstructions = 400;

const interchangeable = [
  ['add', 'sub', 'mul', 'and', 'or', 'xor'],
  ['shl', 'lshr', 'ashr'],
  ['udiv', 'sdiv', 'urem', 'srem'],
  ['fadd', 'fsub', 'fmul', 'fdiv'],
  ['zext', 'sext'],
  ['sitofp', 'uitofp'],
];
const predicates: Record<string, string[]> = {
  icmp: ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'],
  fcmp: ['oeq', 'one', 'olt', 'ogt', 'ole', 'oge', 'ueq', 'une', 'ult', 'ugt', 'ord', 'uno'],
};
const flags =
  / (nsw|nuw|nusw|exact|disjoint|inbounds|nneg|samesign|nnan|ninf|nsz|arcp|reassoc|afn|contract|fast|volatile|noundef|nonnull)(?= )/g;
const wrappingFlags = / (nsw|nuw|exact|disjoint|nneg)(?= )/g;

/** Edits that replace each match of `pattern` in the instruction, one at a time. */
function replacing({ index, text }: EditSite, lines: string[], pattern: RegExp, by: (found: string) => string) {
  return [...text.matchAll(pattern)].flatMap((match): Edit[] => {
    const changed = text.slice(0, match.index) + by(match[0]) + text.slice(match.index + match[0].length);
    return changed === text ? [] : [rewriting(index, lines, changed)];
  });
}

function rewriting(index: number, lines: string[], changed: string): Edit {
  return {
    description: `\`${lines[index]!.trim()}\` becomes \`${changed.trim()}\``,
    apply: () => lines.with(index, changed),
  };
}

function another(choices: readonly string[], current: string, random: Random): string {
  return random.pick(choices.filter((choice) => choice !== current));
}

/** Removes the instruction, and gives its users `value`. */
function replacingResult({ index, result, functionStart, functionEnd }: EditSite, lines: string[], value: string) {
  return lines.map((line, at) => {
    if (at === index) return '';
    return at > functionStart && at < functionEnd ? renamed(line, result!, value) : line;
  });
}

const editKinds: EditKind[] = [
  function dropFlag(instruction, lines) {
    return replacing(instruction, lines, flags, () => '').concat(
      replacing(instruction, lines, /, ![\w.]+ !\d+| range\([^)]*\)/g, () => ''),
    );
  },

  function changeConstant(instruction, lines, random) {
    if (/^(alloca|extractvalue|insertvalue)$/.test(instruction.opcode)) return [];
    const isInteger = !/\b(half|float|double)\b/.test(instruction.text);
    return [
      ...replacing(instruction, lines, /(?<=(?:i\d+|,|\[) )-?\d+(?=[,>)\]]| \]| *$)/g, (found) => {
        const value = BigInt(found);
        return another([0n, 1n, -1n, value + 1n, value - 1n, value * 2n].map(String), found, random);
      }),
      ...replacing(instruction, lines, /\b(true|false)\b/g, (found) => String(found === 'false')),
      ...replacing(instruction, lines, /\b(poison|undef)\b/g, () => 'zeroinitializer'),
      ...(isInteger ? [] : replacing(instruction, lines, /-?\d\.\d+e[+-]\d+|0x[\dA-F]{16}\b/g, () => '2.0')),
    ];
  },

  function changeOperation(instruction, lines, random) {
    const { opcode, index, text } = instruction;
    const compared = predicates[opcode];
    if (compared) {
      const current = new RegExp(`(?<= )(${compared.join('|')})(?= )`, 'g');
      return [1, 2].flatMap(() => replacing(instruction, lines, current, (found) => another(compared, found, random)));
    }
    const family = interchangeable.find((opcodes) => opcodes.includes(opcode));
    if (family) {
      const changed = text.replace(wrappingFlags, '').replace(` ${opcode} `, ` ${another(family, opcode, random)} `);
      return [rewriting(index, lines, changed)];
    }
    const extremes = ['smin', 'smax', 'umin', 'umax'];
    return replacing(instruction, lines, /(?<=@llvm\.)[su]m(in|ax)(?=\.)/g, (found) =>
      another(extremes, found, random),
    );
  },

  function swapOperands({ index, text, opcode }, lines) {
    const swaps: Record<string, [RegExp, string]> = {
      br: [/(label \S+), (label [^\s,]+)/, '$2, $1'],
      select: [/, ([^,<>]+), ([^,<>!]+)$/, ', $2, $1'],
    };
    const [pattern, swapped] = swaps[opcode] ?? [new RegExp(` (${localName}), (${localName}|-?\\d+)$`), ' $2, $1'];
    const changed = text.trimEnd().replace(pattern, swapped);
    return changed === text.trimEnd() ? [] : [rewriting(index, lines, changed)];
  },

  function makeOpaque(instruction, lines) {
    const { result, type, functionStart } = instruction;
    const header = /^([^@]*(@[\w.$-]+)\()(\))?/.exec(lines[functionStart]!);
    if (!result || !type || !header) return [];
    const name = `%any.${result.slice(1)}`;
    const apply = () => {
      // A function with callers cannot gain a parameter, and gets a constant instead.
      const isCalled =
        header[2] === '@main' || lines.some((line, at) => at !== functionStart && line.includes(`${header[2]}(`));
      if (isCalled) return replacingResult(instruction, lines, 'zeroinitializer');
      const parameter = `${type} ${name}${header[3] ? '' : ', '}`;
      const widened = header[1] + parameter + lines[functionStart]!.slice(header[1]!.length);
      return replacingResult(instruction, lines, name).with(functionStart, widened);
    };
    return [{ description: `\`${instruction.text.trim()}\` gives way to an outside value`, apply }];
  },

  function bypass(instruction, lines) {
    const { result, type, text, opcode, locals } = instruction;
    const operand = locals.find((it) => it.type === type)?.name;
    if (!result || !operand || opcode === 'phi') return [];
    const description = `\`${text.trim()}\` gives way to ${operand}`;
    return [{ description, apply: () => replacingResult(instruction, lines, operand) }];
  },

  function remove({ index, text, opcode, result }, lines) {
    if (result || (opcode !== 'store' && opcode !== 'call')) return [];
    return [{ description: `\`${text.trim()}\` is removed`, apply: () => lines.with(index, '') }];
  },

  function pinOperand(instruction, lines, random) {
    if (instruction.opcode === 'br') {
      return replacing(instruction, lines, new RegExp(`(?<=i1 )${localName}`, 'g'), () =>
        random.pick(['true', 'false']),
      );
    }
    const lastOperand = new RegExp(`(?<=i\\d+ \\S+, )${localName}$`, 'g');
    return replacing(instruction, lines, lastOperand, () => random.pick(['1', '2', '7']));
  },
];

/** Small edits that mostly keep the IR valid, with every kind of edit getting its turn. */
export function smallEdits(input: string, count: number, random: Random): EditedIr[] {
  const lines = input
    .split('\n')
    // An edit changes the uses that such a directive counts.
    .filter((line) => !/^\s*uselistorder/.test(line))
    .map((line) => line.replace(/\s*;[^"]*$/, ''));
  const instructions = random.shuffled(editSites(lines)).slice(0, mostInstructions);
  const queues = editKinds.map((kind) => random.shuffled(instructions.flatMap((it) => kind(it, lines, random))));
  const edited = new Map<string, EditedIr>();
  while (edited.size < count && queues.some((queue) => queue.length > 0)) {
    for (const edit of queues.flatMap((queue) => queue.pop() ?? [])) {
      const text = edit.apply().join('\n');
      if (edited.size < count) edited.set(text, { description: edit.description, text });
    }
  }
  return [...edited.values()];
}
