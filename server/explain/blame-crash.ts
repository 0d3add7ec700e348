import type { StackFrame } from '../coverage/types';
import type { Edit } from './edits';
import type { Item } from './listing';
import type { Trace, Transition } from './trace';

/** A change that is wrong, and why. */
export interface Blame {
  edit: Edit;
  why: string;
  /** The fault lies in its flags, so whoever set them last is its origin. */
  isFlag?: boolean;
}

/** The changes among the instructions that the verifier prints, under the first of its complaints that has any. */
export function rejectedByVerifier({ after, edits }: Transition, stderr: string): Blame[] {
  const items = [...after.items.values()];
  // Instruction does not dominate all uses!
  //   %sum = add i32 %a, %b
  const complaints = [...stderr.matchAll(/^([A-Z].*)\n((?:(?: +\S|ptr |label |i\d).*\n)+)/gm)].map(
    ([, text, printed]) => {
      const lines = printed!.replace(/\n {3,}/g, ' ').split('\n');
      return { text, named: lines.flatMap((line) => items.filter((item) => item.text === line.trim())) };
    },
  );
  const tests = [
    (edit: Edit, item: Item) => edit.after === item,
    (edit: Edit, item: Item) => edit.by?.id === item.id,
    // A phi or a landing pad is rejected for what was put in front of it.
    (edit: Edit, item: Item) => edit.after?.line === item.line - 1 && /^\S+ = (phi|\w+pad) /.test(item.text),
  ];
  for (const test of tests) {
    for (const { text, named } of complaints) {
      const found = new Set(named.flatMap((item) => edits.filter((edit) => test(edit, item))));
      if (found.size > 0) return [...found].map((edit) => ({ edit, why: `fails the verifier: ${text}` }));
    }
  }
  return [];
}

const perFrame = 0.8;

/** The instruction that most frames of the crash were given, the inner ones counting more, and those frames. */
export function handledAtCrash({ held, before, after }: Trace): { item: Item; frames: StackFrame[] } | undefined {
  const weights = new Map<number, number>();
  held.forEach(({ ids }, depth) => {
    for (const id of new Set(ids)) weights.set(id, (weights.get(id) ?? 0) + perFrame ** depth);
  });
  const [id] = [...weights.keys()]
    .filter((id) => after.items.has(id) || before.items.has(id))
    .sort((a, b) => weights.get(b)! - weights.get(a)!);
  if (id === undefined) return undefined;
  const innermost = held.findIndex(({ ids }) => ids.includes(id));
  return { item: after.items.get(id) ?? before.items.get(id)!, frames: held.slice(innermost).map((it) => it.frame) };
}
