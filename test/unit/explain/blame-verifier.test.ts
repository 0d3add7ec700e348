import { expect, test } from 'vitest';
import { rejectedByVerifier } from '../../../server/components/llvm-opt/explain/blame-verifier';
import { itemOf } from '../../../server/components/llvm-opt/explain/edits';
import { readListing } from '../../../server/components/llvm-opt/explain/listing';
import { transition } from '../../../server/components/llvm-opt/explain/trace';

const blockIds = { entry: -1, side: -2, join: -3 };

/** Each block has rows of an instruction's id and its text. */
function listing(blocks) {
  const body = Object.entries(blocks).flatMap(([label, rows]) => [
    `${label}:`,
    ...rows.map(([id, text]) => {
      const targets = [...text.matchAll(/label %(\w+)/g)].map(([, target]) => blockIds[target]);
      return `;@ ${[id, blockIds[label], ...targets].join(' ')}\n  ${text}`;
    }),
  ]);
  return readListing(`;@ 1 0\ndefine void @f(i1 %c) {\n${body.join('\n')}\n}\n`);
}

function blamed(complaint, head, before, after) {
  const join = [[8, head], [9, 'ret void']]; // prettier-ignore
  const change = transition(listing({ ...before, join }), listing({ ...after, join }), []);
  const stderr = `${complaint}\n  ${head}\nLLVM ERROR: Broken module found, compilation aborted!\n`;
  return rejectedByVerifier(change, stderr).map(({ edit }) => `${edit.kind} ${itemOf(edit).text}`);
}

const entries = 'PHINode should have one entry for each predecessor of its parent basic block!';
const fork = 'br i1 %c, label %side, label %join';

test('a phi that lacks an entry blames the new edge, and not one that it lists', () => {
  const before = { entry: [[2, 'br label %join']] };
  const after = { entry: [[3, fork]], side: [[4, 'br label %join']] };
  expect(blamed(entries, '%p = phi i8 [ 0, %entry ]', before, after)).toEqual(['created br label %join']);
});

test('a phi with a stale entry blames the edge that is gone', () => {
  const before = { entry: [[2, fork]], side: [[3, 'br label %join']] };
  const after = { entry: [[4, 'br label %side']], side: [[5, 'br label %join']] };
  expect(blamed(entries, '%p = phi i8 [ 0, %entry ], [ 1, %side ]', before, after)).toEqual([`erased ${fork}`]);
});

test('a landing pad blames the plain branch to it', () => {
  const complaint = 'Block containing LandingPadInst must be jumped to only by the unwind edge of an invoke.';
  const call = 'invoke void @g() to label %side unwind label %join';
  const before = { entry: [[2, call]], side: [[3, 'ret void']] };
  const after = { entry: [[4, call]], side: [[5, 'br label %join']] };
  expect(blamed(complaint, '%l = landingpad i8 cleanup', before, after)).toEqual(['created br label %join']);
});
