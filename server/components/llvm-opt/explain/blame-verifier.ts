// Finds the change that the IR verifier rejects.
import { complaintsIn } from '../../llvm/verifier-output';
import type { Blame } from './blame-crash';
import type { Edit } from './edits';
import type { Item, Listing } from './listing';
import type { Transition } from './trace';

const isPhi = ({ text }: Item) => /^\S+ = phi /.test(text);
const isPad = ({ text }: Item) => /^\S+ = \w+pad /.test(text);
// Those of funclets are left out, as their edges to a pad are right.
const isTerminator = ({ text }: Item) =>
  /^(\S+ = )?(br|ret|switch|indirectbr|invoke|callbr|resume|unreachable)\b/.test(text);

/** The changes that the verifier rejects, under the first of its complaints that has any. */
export function rejectedByVerifier(change: Transition, stderr: string): Blame[] {
  const items = [...change.after.items.values()];
  const complaints = complaintsIn(stderr).map(({ text, printed }) => {
    return { text, named: printed.flatMap((line) => items.filter((item) => item.text === line)) };
  });
  const tests = [
    (edit: Edit, item: Item) => edit.after === item,
    (edit: Edit, item: Item) => edit.by?.id === item.id,
    (edit: Edit, item: Item, text: string) => /predecessor|jumped to/.test(text) && isBadEdge(edit, item, change.after),
    // A phi or a landing pad is rejected for what was put in front of it.
    (edit: Edit, item: Item) => edit.after?.line === item.line - 1 && (isPhi(item) || isPad(item)),
  ];
  for (const test of tests) {
    for (const { text, named } of complaints) {
      const found = new Set(named.flatMap((item) => change.edits.filter((edit) => test(edit, item, text))));
      if (found.size > 0) return [...found].map((edit) => ({ edit, why: `fails the verifier: ${text}` }));
    }
  }
  return [];
}

/** Whether the edit leaves an edge that a phi does not list or a pad may not have, or drops one that a phi lists. */
function isBadEdge({ before, after }: Edit, head: Item, listing: Listing): boolean {
  const leadsThere = (item?: Item) => !!item && isTerminator(item) && item.operands.includes(head.block);
  if (isPad(head)) return leadsThere(after) && !/\binvoke /.test(after!.text);
  const source = leadsThere(after) ? after : leadsThere(before) ? before : undefined;
  if (!source || !isPhi(head)) return false;
  const inSource = [...listing.items.values()].filter(({ block }) => block === source.block);
  const label = inSource[0] && labelAbove(inSource[0], listing);
  return label !== undefined && inSource.some(leadsThere) !== head.text.includes(`, %${label} ]`);
}

/** Undefined for an entry block that has no name. */
function labelAbove(first: Item, { lines }: Listing): string | undefined {
  const above = lines.slice(0, first.line - 1).findLast((text) => !text.startsWith(' '));
  return /^("[^"]*"|[\w.$-]+):/.exec(above ?? '')?.[1];
}
