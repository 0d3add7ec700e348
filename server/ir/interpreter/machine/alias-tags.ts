// Interprets TBAA and alias scope metadata.
import { chunk } from 'lodash-es';
import type { Instruction, Module } from '../../model';

const numberIn = (field = 'i64 0') => Number(field.split(' ')[1]);

export const hasAliasTags = ({ metadata }: Instruction) =>
  metadata.size > 0 &&
  ['tbaa', 'tbaa.struct', 'alias.scope', 'noalias', 'invariant.load'].some((it) => metadata.has(it));

/** A part of what a `memcpy` copies, as an access of its own. */
interface CopiedField {
  offset: number;
  size: number;
  access: Instruction;
}

/** What `!tbaa`, `!alias.scope` and `!noalias` say. In doubt, they are taken to promise more. */
export class AliasTags {
  private readonly nodes = new Map<string, string[]>();

  private readonly copies = new Map<Instruction, CopiedField[]>();

  constructor(private readonly module: Module) {}

  areDisjoint(a: Instruction, b: Instruction): boolean {
    if (this.excludes(a, b) || this.excludes(b, a)) return true;
    const [first, second] = [a.metadata.get('tbaa'), b.metadata.get('tbaa')];
    if (!first || !second) return false;
    if (this.isInvariant(a) || this.isInvariant(b) || this.hasSizes(first) || this.hasSizes(second)) return true;
    return first !== second && !this.reaches(first, second) && !this.reaches(second, first);
  }

  /** Whether it promises that its memory never changes. */
  isInvariant({ metadata }: Instruction): boolean {
    const tag = metadata.get('tbaa');
    const flag = tag && this.fields(tag)[this.hasSizes(tag) ? 4 : 3];
    return metadata.has('invariant.load') || (!!flag && !/ (0|false)$/.test(flag));
  }

  /** The alias analysis of GPU targets knows that memory in these address spaces never changes. */
  usesConstantSpace({ operands }: Instruction): boolean {
    return (
      /^(amdgcn|r600|nvptx)/.test(this.module.triple) &&
      operands.some(({ type }) => /addrspace\([46]\)/.test(type.text))
    );
  }

  /** From `!tbaa.struct`, which lists an offset, a size and a tag for each. */
  copiedFields(copy: Instruction): CopiedField[] | undefined {
    const node = copy.metadata.get('tbaa.struct');
    if (node && !this.copies.has(copy)) {
      const fields = chunk(this.fields(node), 3).map(([offset, size, tag]) => ({
        offset: numberIn(offset),
        size: numberIn(size),
        access: { ...copy, metadata: new Map([['tbaa', tag ?? '']]) },
      }));
      this.copies.set(copy, fields);
    }
    return this.copies.get(copy);
  }

  /** `!{!1, i64 0}` → `!1`, `i64 0` */
  fields(node: string): string[] {
    let fields = this.nodes.get(node);
    if (!fields) {
      const inside = /\{(.*)\}/.exec(this.module.metadata.get(node) ?? node)?.[1] ?? '';
      this.nodes.set(node, (fields = (inside.match(/(?:"[^"]*"|[^,])+/g) ?? []).map((field) => field.trim())));
    }
    return fields;
  }

  /** Whether the tag has the newer format, whose types start with their parent instead of their name. */
  private hasSizes(tag: string): boolean {
    return /^!\d/.test(this.fields(this.fields(tag)[0] ?? '')[0] ?? '');
  }

  private excludes(a: Instruction, b: Instruction): boolean {
    const [scopes, excluded] = [a.metadata.get('alias.scope'), b.metadata.get('noalias')];
    return !!scopes && !!excluded && this.fields(scopes).some((scope) => this.fields(excluded).includes(scope));
  }

  /** Whether following the first tag's offset, down through its members and then up their parents, meets the second. */
  private reaches(from: string, to: string): boolean {
    const [goal, , goalOffset] = this.fields(to);
    let [type, offset] = [this.fields(from)[0], numberIn(this.fields(from)[2])];
    for (let depth = 0; type && depth < 32; depth++) {
      if (type === goal && offset === numberIn(goalOffset)) return true;
      // !{!"name", member, offset, member, offset, …}
      const fields = this.fields(type);
      const member = fields.findLastIndex((_, at) => at % 2 === 1 && numberIn(fields[at + 1]) <= offset);
      [type, offset] = [fields[member], offset - numberIn(fields[member + 1])];
    }
    return false;
  }
}
