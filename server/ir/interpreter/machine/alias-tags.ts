// Interprets TBAA and alias scope metadata.
import type { Instruction, Module } from '../../model';

/** What `!tbaa`, `!alias.scope` and `!noalias` say. In doubt, they are taken to promise more. */
export class AliasTags {
  private readonly nodes = new Map<string, string[]>();

  constructor(private readonly module: Module) {}

  areDisjoint(a: Instruction, b: Instruction): boolean {
    if (this.excludes(a, b) || this.excludes(b, a)) return true;
    const [first, second] = [a.metadata.get('tbaa'), b.metadata.get('tbaa')];
    if (!first || !second) return false;
    const isImmutable = (tag: string) => this.fields(tag).length > 3;
    if (isImmutable(first) || isImmutable(second)) return true;
    return first !== second && !this.reaches(first, second) && !this.reaches(second, first);
  }

  /** Whether it promises that its memory never changes. */
  isInvariant({ metadata }: Instruction): boolean {
    const tag = metadata.get('tbaa');
    return metadata.has('invariant.load') || (!!tag && this.fields(tag)[3] === 'i64 1');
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

  private excludes(a: Instruction, b: Instruction): boolean {
    const [scopes, excluded] = [a.metadata.get('alias.scope'), b.metadata.get('noalias')];
    return !!scopes && !!excluded && this.fields(scopes).some((scope) => this.fields(excluded).includes(scope));
  }

  /** Whether following the first tag's offset, down through its members and then up their parents, meets the second. */
  private reaches(from: string, to: string): boolean {
    const numberIn = (field = 'i64 0') => Number(field.split(' ')[1]);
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
