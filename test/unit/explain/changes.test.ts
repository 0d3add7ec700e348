import { expect, test } from 'vitest';
import { blameByValues, blameFew } from '../../../server/components/llvm-opt/explain/blame-values';
import { rejectedByVerifier } from '../../../server/components/llvm-opt/explain/blame-verifier';
import { itemOf } from '../../../server/components/llvm-opt/explain/edits';
import { readListing } from '../../../server/components/llvm-opt/explain/listing';
import { originOf } from '../../../server/components/llvm-opt/explain/origin';
import { transition } from '../../../server/components/llvm-opt/explain/trace';

const shown = (value) => ({ value, lanes: [{ text: value, state: value === 'poison' ? value : undefined }] });

/** Each row is an id and its operands' ids, the instruction, and its value. */
function side(rows) {
  const body = rows.map(([ids, text]) => `;@ ${ids.replace(/^\d+/, '$& -9')}\n  ${text}\n`).join('');
  const values = new Map(rows.map(([, , value = ''], index) => [index + 2, shown(value)]));
  return { listing: readListing(`;@ 1 0\ndefine i8 @f(i8 %x) {\n${body}}\n`), values };
}

const write = (id, aspect, from = 0, to = 0, constant = undefined) => ({
  id,
  aspect,
  from,
  to,
  constant,
  time: 0,
  frames: [],
});
const told = (edits) => edits.map((edit) => `${edit.kind} ${itemOf(edit).text}`);

function check(beforeRows, afterRows, events) {
  const [before, after] = [side(beforeRows), side(afterRows)];
  const change = transition(before.listing, after.listing, events);
  const divergence = { after: afterRows.length + 1 };
  const refutation = {
    function: '@f',
    inputValues: new Map(),
    before: before.values,
    after: after.values,
    divergence,
    why: 'returns',
  };
  const found = blameByValues(change, refutation);
  const blames = found.map(({ edit, why }) => `${itemOf(edit).text}: ${why}`);
  return { change, edits: told(change.edits), blames, bringsPoison: found[0]?.bringsPoison };
}

test('renumbering is no change, and neither is following a replacement', () => {
  const { edits, blames } = check(
    [['2 -1 0', '%1 = mul i8 %x, 0', '3'], ['3 2 -1', '%2 = sub i8 %1, %x', '2'], ['4 3', 'ret i8 %2', '2']], // prettier-ignore
    [['3 0 -1', '%1 = sub i8 0, %x', '-1'], ['4 3', 'ret i8 %1', '-1']], // prettier-ignore
    [write(3, 'operand', 2, 0, 'i8 0'), write(2, 'erased')],
  );
  expect(edits).toEqual(['replaced %1 = mul i8 %x, 0']);
  expect(blames).toEqual(['%1 = mul i8 %x, 0: was 3, but what replaces it is 0']);
});

test('new poison is followed to the flag that makes it', () => {
  const { blames, bringsPoison } = check(
    [['2 -1 0', '%r = mul i8 %x, 3', '-128'], ['3 2', 'ret i8 %r', '-128']], // prettier-ignore
    [['4 -1 0', '%nuw = shl nsw i8 %x, 1', 'poison'], ['5 4 -1', '%r = add i8 %nuw, %x', 'poison'], ['3 5', 'ret i8 %r', 'poison']], // prettier-ignore
    [write(4, 'created'), write(5, 'created'), write(3, 'operand', 2, 5)],
  );
  expect(blames).toEqual([
    '%nuw = shl nsw i8 %x, 1: is poison: nsw does not hold',
    '%r = add i8 %nuw, %x: is poison, where the old code has -128',
  ]);
  expect(bringsPoison).toBe(true);
});

test('a flag is not blamed for poison that a shift makes anyway', () => {
  const { blames } = check(
    [['2 -1 0', '%r = mul i8 %x, 0', '0'], ['3 2', 'ret i8 %r', '0']], // prettier-ignore
    [['4 -1 0', '%r = shl nsw i8 %x, 8', 'poison'], ['3 4', 'ret i8 %r', 'poison']], // prettier-ignore
    [write(4, 'created'), write(3, 'operand', 2, 4)],
  );
  expect(blames).toEqual(['%r = shl nsw i8 %x, 8: is poison, where the old code has 0']);
});

test('poison that was there before is not blamed, but the change that lets it out is', () => {
  const poisoned = ['2 -1 0', '%p = icmp samesign ult i8 %x, 3', 'poison'];
  const { blames, change } = check(
    [poisoned, ['3 -2 2 0', '%r = select i1 %c, i1 %p, i1 false', 'false'], ['4 3', 'ret i1 %r', 'false']],
    [poisoned, ['5 -2 2', '%r = and i1 %c, %p', 'poison'], ['4 5', 'ret i1 %r', 'poison']],
    [write(5, 'created'), write(4, 'operand', 3, 5)],
  );
  expect(blames).toEqual(['%r = and i1 %c, %p: is poison, where the old code has false']);

  const stderr =
    'Instruction does not dominate all uses!\n  %r = and i1 %c, %p\n  ret i1 %r\nLLVM ERROR: Broken module\n';
  expect(told(rejectedByVerifier(change, stderr).map(({ edit }) => edit))).toEqual(['created %r = and i1 %c, %p']);
});

test.each([
  [1, ['%c = icmp eq i8 %x, 0: was true, but what replaces it is poison']],
  [3, []],
])(
  'poison that a new instruction holds is followed to a value that it replaced earlier (at time %i)',
  (time, first) => {
    const { blames } = check(
      [['2 -1 0', '%c = icmp eq i8 %x, 0', 'true'], ['3 2 0 -1', '%r = select i1 %c, i8 1, i8 %x', '1'], ['4 3', 'ret i8 %r', '1']], // prettier-ignore
      [['5 0 0 -1', '%new = select i1 poison, i8 1, i8 %x', 'poison'], ['4 5', 'ret i8 %new', 'poison']], // prettier-ignore
      [{ ...write(3, 'operand', 2, 0, 'i1 poison'), time }, { ...write(5, 'created'), time: 2 }, write(4, 'operand', 3, 5)], // prettier-ignore
    );
    expect(blames).toEqual([...first, '%new = select i1 poison, i8 1, i8 %x: is poison, where the old code has 1']);
  },
);

test('without a trace, the text gives the changes, and many changes give no blame', () => {
  const listing = (...lines) => readListing(`define void @f() {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`);
  const before = listing('%a = add i8 1, 2', 'store i8 %a, ptr @g', 'ret void');
  const { edits } = transition(before, listing('%a = add nsw i8 1, 2', 'ret void'));
  expect(told(edits)).toEqual(['changed %a = add nsw i8 1, 2', 'erased store i8 %a, ptr @g']);
  expect(blameFew(edits)).toHaveLength(2);
  expect(blameFew(transition(before, listing(...[1, 2, 3, 4].map((n) => `%v${n} = freeze i8 0`))).edits)).toEqual([]);
});

test('an origin starts after the plumbing, and tells a recursion once', () => {
  const frame = (name, path) => ({ function: name, path: `llvm/${path}`, line: 1 });
  const fold = frame('foldSelect', 'lib/Transforms/A.cpp');
  const frames = [
    frame('Use::set', 'include/llvm/IR/Use.h'),
    frame('InstCombiner::replaceOperand', 'include/llvm/Transforms/B.h'),
    ...[fold, fold, frame('PassManager::run', 'include/llvm/IR/PassManager.h')],
  ];
  expect(originOf(frames)).toEqual([fold]);
});
