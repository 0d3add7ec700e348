// Varies one thing at a time in an IR test, to find the cases beside it that an edit leaves out.
import { editSites } from './edit-sites';
import type { EditedIr } from './edits';
import { integerWidthsIn, laneCountsIn, withLanes, withWidth } from './variants';

const families = [
  'add sub mul and or xor shl lshr ashr udiv sdiv urem srem',
  'fadd fsub fmul fdiv frem',
  'zext sext',
  'sitofp uitofp',
  'fptosi fptoui',
  'eq ne ult ule ugt uge slt sle sgt sge',
  'oeq one olt ogt ole oge ueq une ult ugt ule uge ord uno',
  'smin smax umin umax',
  'ctlz cttz',
  'fshl fshr',
  'minnum maxnum minimum maximum',
  'sadd uadd ssub usub',
  'nsw nuw',
  'inbounds nusw nuw',
  'nnan ninf nsz',
].map((family) => family.split(' '));

const addableFlags: [opcodes: RegExp, flags: string[]][] = [
  [/^(add|sub|mul|shl|trunc)$/, ['nsw', 'nuw']],
  [/^(udiv|sdiv|lshr|ashr)$/, ['exact']],
  [/^or$/, ['disjoint']],
  [/^(zext|uitofp)$/, ['nneg']],
  [/^icmp$/, ['samesign']],
  [/^getelementptr$/, ['inbounds', 'nuw']],
  [/^(fadd|fsub|fmul|fdiv|fcmp)$/, ['nnan', 'ninf', 'nsz']],
];

const inverses = new Map('eq ne ult uge ugt ule slt sge sgt sle'.split(' ').map((it, at, all) => [it, all[at ^ 1]!]));

/** `site` holds the words of the IR that it changes, so that it can be matched with those of an edit. */
export interface Sibling extends EditedIr {
  site: string[];
}

const mostInstructions = 200;

/** Each with one other opcode, predicate, intrinsic, flag, constant or type. Some are not valid IR. `numbers` are worth trying as constants and widths. */
export function siblingsOf(ir: string, numbers: readonly number[]): Sibling[] {
  const lines = ir.split('\n');
  const sites = editSites(lines).slice(0, mostInstructions);
  const ofInstructions = sites.flatMap(({ index, text, opcode }) => {
    const becoming = (changed: string, ...site: string[]): Sibling => ({
      description: `\`${text.trim()}\` becomes \`${changed.trim()}\``,
      text: lines.with(index, changed).join('\n'),
      site: [opcode, ...site],
    });
    const replaced = ({ index: at, 0: word }: RegExpExecArray, by: string) =>
      text.slice(0, at) + by + text.slice(at + word.length);
    const words = [...text.matchAll(/(?<=[ .])[a-z]{2,8}(?=[ .])/g)].flatMap((match) => {
      const others = new Set(families.filter((family) => family.includes(match[0])).flat());
      // Another opcode may not take this one's flags.
      const plain = (changed: string) =>
        match[0] === opcode ? changed.replace(/ (nsw|nuw|exact|disjoint)(?= )/g, '') : changed;
      return [...others]
        .filter((it) => it !== match[0])
        .map((other) => becoming(plain(replaced(match, other)), match[0], other));
    });
    const flags = addableFlags.flatMap(([opcodes, flags]) => (opcodes.test(opcode) ? flags : []));
    const toggled = flags.map((flag) =>
      becoming(
        text.includes(` ${flag} `) ? text.replace(` ${flag} `, ' ') : text.replace(` ${opcode} `, `$&${flag} `),
        flag,
      ),
    );
    const constants = [...text.matchAll(/(?<=(?:\bi\d+|%[\w.]+,) )-?\d+(?=[,>)]| *$)/g)].flatMap((match) => {
      const value = BigInt(match[0]);
      return [...new Set([value + 1n, value - 1n, 0n, ...numbers.map(BigInt)])]
        .filter((it) => it !== value)
        .map((it) => becoming(replaced(match, String(it)), match[0]));
    });
    return [...words, ...toggled, ...constants];
  });
  return [...ofTypes(ir, numbers), ...inverted(ir), ...ofInstructions];
}

function ofTypes(ir: string, numbers: readonly number[]): Sibling[] {
  const used = integerWidthsIn(ir);
  const widths = used.flatMap((from) => {
    const near = [Math.ceil(from / 2), 2 * from, 8, 16, 32, 64, ...numbers.flatMap((it) => [it, it + 1])];
    const others = [...new Set(near)].filter((to) => from > 1 && to > 1 && to <= 256 && !used.includes(to));
    return others.map((to) => ({ ...withWidth(ir, from, to), site: ['type', String(from)] }));
  });
  const lanes = laneCountsIn(ir).flatMap((from) =>
    [2 * from, from + 1].map((to) => ({ ...withLanes(ir, from, to), site: ['elements', String(from)] })),
  );
  return [...widths, ...lanes];
}

/** By De Morgan's laws. A fold of `and` mostly has a dual for `or`, which no single change reaches. */
function inverted(ir: string): Sibling[] {
  const text = ir
    .replace(/(?<=icmp (?:samesign )?)\w+(?= )/g, (predicate) => inverses.get(predicate) ?? predicate)
    .replace(/= (and|or)(?: disjoint)? i1 /g, (_, opcode) => `= ${opcode === 'and' ? 'or' : 'and'} i1 `)
    .replace(
      /(select i1 \S+), i1 (?:(\S+), i1 false|true, i1 (\S+))$/gm,
      (_, start, first, second) => `${start}, i1 ${first ? `true, i1 ${first}` : `${second}, i1 false`}`,
    );
  return text === ir ? [] : [{ description: 'all conditions are inverted', text, site: ['and', 'or', 'icmp'] }];
}
