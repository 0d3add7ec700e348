// Generalises an IR test to other widths, vectors and flags, to check that a fix is not too narrow.
import type { Random } from '../base/random';
import { smallEdits, type EditedIr } from './edits';
import { localName } from './text';

type Variation = (ir: string, random: Random) => EditedIr | undefined;

const integerType = /(?<![\w%@.$"-])i(\d+)\b/g;
const widths = [2, 8, 16, 32, 64, 128, 7, 33];
const flagsByOpcode: Record<string, string[]> = {
  'add|sub|mul|shl|trunc': ['nsw', 'nuw'],
  'udiv|sdiv|lshr|ashr': ['exact'],
  or: ['disjoint'],
  zext: ['nneg'],
  getelementptr: ['inbounds'],
  'fadd|fsub|fmul|fdiv|fcmp': ['nnan', 'ninf', 'nsz'],
};

/** Rewrites one of the matches. */
function once(ir: string, pattern: RegExp, random: Random, by: (match: RegExpExecArray) => string) {
  const matches = [...ir.matchAll(pattern)];
  if (matches.length === 0) return undefined;
  const match = random.pick(matches);
  const changed = by(match);
  const text = ir.slice(0, match.index) + changed + ir.slice(match.index + match[0].length);
  return { description: `\`${match[0]}\` becomes \`${changed}\``, text };
}

export const integerWidthsIn = (ir: string) => [
  ...new Set(Array.from(ir.matchAll(integerType), ([, bits]) => Number(bits))),
];
export const laneCountsIn = (ir: string) => [
  ...new Set(Array.from(ir.matchAll(/<(\d+) x /g), ([, lanes]) => Number(lanes))),
];

function otherWidth(ir: string, random: Random) {
  const used = integerWidthsIn(ir);
  const from = random.pick(used.filter((width) => width > 1));
  // A check of a type mostly draws its line between neighbours.
  const choices = random.next() < 0.5 ? [Math.ceil(from / 2), 2 * from] : widths;
  const to = random.pick(choices.filter((width) => !used.includes(width)));
  return from && to ? withWidth(ir, from, to) : undefined;
}

export function withWidth(ir: string, from: number, to: number): EditedIr {
  const text = ir
    .replace(integerType, (type) => (type === `i${from}` ? `i${to}` : type))
    .replace(/@llvm\.[\w.]+/g, (name) => name.replace(new RegExp(`(?<=[.\\d])i${from}\\b`, 'g'), `i${to}`));
  return { description: `i${from} becomes i${to}`, text };
}

function otherLanes(ir: string, random: Random) {
  const from = random.pick(laneCountsIn(ir));
  return from ? withLanes(ir, from, random.pick([Math.ceil(from / 2), 2 * from, 2 * from])) : undefined;
}

export function withLanes(ir: string, from: number, to: number): EditedIr {
  const text = ir
    .replaceAll(`<${from} x `, `<${to} x `)
    .replace(/@llvm\.[\w.]+/g, (name) => name.replace(new RegExp(`\\.v${from}(?=\\D)`, 'g'), `.v${to}`));
  return { description: `vectors of ${from} become vectors of ${to}`, text };
}

const variations: Variation[] = [
  otherWidth,
  otherLanes,

  function otherVector(ir, random) {
    const longer = otherLanes(ir, random);
    const wider = longer && otherWidth(longer.text, random);
    return wider && { description: `${longer.description}; ${wider.description}`, text: wider.text };
  },

  function asVectors(ir, random) {
    if (/<\d+ x |\b(br|switch|load|store|getelementptr|alloca) /.test(ir)) return undefined;
    const lanes = random.pick([2, 3, 4]);
    const text = ir.replace(/^(define |declare | ).*/gm, (line) => {
      let type = '';
      // A constant has the type that was named last.
      const word = /@llvm\.[\w.]+|[%@#!][\w.$-]+|\brange\([^)]*\)|\bi\d+\b|-?\b\d+\b|\b(?:true|false)\b/g;
      return line.replace(word, (found) => {
        if (found.startsWith('@llvm.')) return found.replace(/\.(i\d+)/g, `.v${lanes}$1`);
        if (/^i\d/.test(found)) return `<${lanes} x ${(type = found)}>`;
        return type && /^[-\dtf]/.test(found) ? `splat (${type} ${found})` : found;
      });
    });
    // The last parameter of these stays a flag.
    const withFlags = text.replace(/(@llvm\.(?:abs|ctlz|cttz)\..*, )<\d+ x i1>(?: splat \(i1( \w+)\))?/g, '$1i1$2');
    return { description: `integers become vectors of ${lanes}`, text: withFlags };
  },

  function poisonLane(ir, random) {
    return once(ir, /(?<=[<,] ?)(i\d+) -?\d+(?=>|, i\d+ )/g, random, ([, type]) => `${type} poison`);
  },

  function addFlag(ir, random) {
    const usable = Object.entries(flagsByOpcode).filter(([opcodes]) => new RegExp(`= (${opcodes}) `).test(ir));
    if (usable.length === 0) return undefined;
    const [opcodes, flags] = random.pick(usable);
    const flag = random.pick(flags);
    const pattern = new RegExp(`${localName} = (?:${opcodes})(?= )(?!.* ${flag} )`, 'g');
    return once(ir, pattern, random, ([start]) => `${start} ${flag}`);
  },

  function commute(ir, random) {
    const operation = `\\b((?:f?add|f?mul|and|or|xor|icmp (?:eq|ne))\\b[^,%\\n]*) (${localName}), (${localName}|-?\\d+)$`;
    return once(ir, new RegExp(operation, 'gm'), random, ([, start, left, right]) => `${start} ${right}, ${left}`);
  },

  (ir, random) => smallEdits(ir, 8, random).at(Math.floor(random.next() * 8)),
];

/** Up to `count` inputs of the same shape as this one, each one to three steps from it. Some are not valid IR. */
export function variantsOf(input: string, count: number, random: Random): EditedIr[] {
  const start = input.replace(/^\s*(uselistorder|;).*\n/gm, '');
  const found = new Map<string, EditedIr>();
  for (let tries = 0; tries < 5 * count && found.size < count; tries++) {
    const steps: string[] = [];
    let text = start;
    // The plainest come first, as they are the easiest to understand.
    const most = 1 + Math.min(2, Math.floor(tries / (2 * variations.length)));
    for (let step = 0; step < most; step++) {
      const varied = (step === 0 ? variations[tries % variations.length]! : random.pick(variations))(text, random);
      if (!varied || varied.text === text) continue;
      steps.push(varied.description);
      text = varied.text;
    }
    if (text !== start && !found.has(text)) found.set(text, { description: steps.join('; '), text });
  }
  return [...found.values()];
}
