// Indexes the instructions of a printed module, and takes excerpts of it.

/** An instruction, or the `define` line of a function. */
export interface Item {
  /** The same for one instruction on both sides of a step. */
  id: number | string;
  /** From 1. */
  line: number;
  text: string;
  /** Equal where only names and numbering differ. */
  shape: string;
  function: string;
  /** These two are known only where the compiler was traced. A function's operands are its arguments. */
  block: number;
  operands: number[];
}

/** A printed module whose instructions have identities. */
export interface Listing {
  text: string;
  lines: string[];
  items: Map<Item['id'], Item>;
  /** First and last line, from 1. */
  functions: Map<string, { line: number; endLine: number }>;
}

const name = '(?:[\\w.$-]+|"[^"]*")';
const functionName = new RegExp(`@${name}(?=\\()`);
const local = new RegExp(`%${name}`, 'g');
// Lines that continue an instruction are indented further, but for the bracket that ends a switch.
const instructionStart = /^ {2}(?!uselistorder)[^\s\];]/;

export const isDefinition = (item: Item) => item.text.startsWith('define ');
export const resultOf = (item: Item) => new RegExp(`^%${name}(?= = )`).exec(item.text)?.[0];

/** The name of an instruction's result or of an argument. */
export function nameOf(id: number, { items }: Listing): string | undefined {
  if (items.has(id)) return resultOf(items.get(id)!) ?? items.get(id)!.function;
  const owner = [...items.values()].find((item) => isDefinition(item) && item.operands.includes(id));
  return owner?.text.match(new RegExp(`(?<= )%${name}(?=[,)])`, 'g'))?.[owner.operands.indexOf(id)];
}

/** Takes the ids from the comments of origins.cpp. Without those, an instruction is known by its name or its shape. */
export function readListing(printed: string): Listing {
  const definitions = new Map(
    [...printed.matchAll(/^(?:attributes )?([#!]\d+) = (.*)/gm)].map((it) => [it[1]!, it[2]!]),
  );
  const shapeOf = (text: string) =>
    text
      .replace(/, !(dbg|DIAssignID) !\d+/g, '')
      .replace(local, '%')
      .replace(/[#!]\d+/g, (reference) => definitions.get(reference)?.replace(/!\d+/g, '!') ?? reference);
  const listing: Listing = { text: '', lines: [], items: new Map(), functions: new Map() };
  const repeats = new Map<string, number>();
  let ids: number[] | undefined;
  let owner: string | undefined;
  let latest: Item | undefined;

  for (const text of printed.split('\n')) {
    if (text.startsWith(';@ ')) ids = text.slice(3).split(' ').map(Number);
    if (/^(;@ |; ModuleID = |source_filename = )/.test(text)) continue;
    const line = listing.lines.push(text);
    const isDefine = text.startsWith('define ');
    if (isDefine) listing.functions.set((owner = functionName.exec(text)?.[0] ?? '@'), { line, endLine: line });
    if (!owner) continue;
    listing.functions.get(owner)!.endLine = line;
    if (isDefine || instructionStart.test(text)) {
      const [traced, block = 0, ...operands] = ids ?? [];
      latest = { id: traced ?? 0, line, text: text.trim(), shape: shapeOf(text), function: owner, block, operands };
      if (traced === undefined) {
        const key = `${owner} ${isDefine ? '' : (resultOf(latest)?.match(/^%\D.*/)?.[0] ?? latest.shape)}`;
        latest.id = `${key} ${repeats.set(key, (repeats.get(key) ?? 0) + 1).get(key)}`;
      }
      listing.items.set(latest.id, latest);
      ids = undefined;
    } else if (/^( {3,}[^\s#]| {2}\])/.test(text) && latest) {
      latest.text += ` ${text.trim()}`;
      latest.shape += shapeOf(text);
    } else if (text.startsWith('}')) owner = undefined;
  }
  return { ...listing, text: listing.lines.join('\n') };
}

export interface Excerpt {
  text: string;
  /** The excerpt's line for one of the module. */
  lineOf(line: number): number | undefined;
}

/** These functions, the globals that the other side lacks, and the attributes and metadata that they name. */
export function excerptOf({ lines, functions }: Listing, names: ReadonlySet<string>, other: Listing): Excerpt {
  const others = new Set(other.lines);
  const numbered = lines.map((text, index) => ({ text, line: index + 1 }));
  const bodies = [...functions].flatMap(([name, { line, endLine }]) =>
    names.has(name) ? [numbered.slice(line - 1, endLine)] : [],
  );
  const named = new Set(bodies.flat().flatMap(({ text }) => text.match(/#\d+|(?<!!dbg |\(|, )!\d+/g) ?? []));
  const parts = [
    numbered.filter(({ text }) => text.startsWith('@') && !others.has(text)),
    ...bodies,
    numbered.filter(({ text }) => named.has(/^(?:attributes )?([#!]\d+) = /.exec(text)?.[1] ?? '')),
  ];
  const kept = parts.flatMap((part) => (part.length > 0 ? [...part, { text: '', line: 0 }] : []));
  const places = new Map(kept.flatMap(({ line }, index) => (line ? [[line, index + 1] as const] : [])));
  return { text: kept.map(({ text }) => text).join('\n'), lineOf: (line) => places.get(line) };
}
