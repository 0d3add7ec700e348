import { expect, test } from 'vitest';
import { allSignals } from '../../bench/examples';
import { fitWeights } from '../../bench/fit';
import { branchFaults, callFaults } from '../../bench/planted/faults';

const owner = { name: 'fold', path: 'Fold.cpp', line: 1, endLine: 9 };

// 100: call 200; test al, 1; jne 118; jmp 120. The body of the `if` is at 118, and what follows it at 120.
const machineCode = [0xe8, 95, 0, 0, 0, 0xa8, 1, 0x0f, 0x85, 5, 0, 0, 0, 0xe9, 2, 0, 0, 0, 0x90, 0x90, 0xc3];
const codeOf = (...lines) => ({
  text: { address: 100, data: Buffer.from(machineCode) },
  symbols: new Map([[200, { mangledName: () => '_ZN4llvm5Value9dropFlagsEv' }]]),
  read: () => ['void fold() {', ...lines, 'done();', '}'],
  map: {
    locate: () => ({ branchLine: 2, function: owner }),
    branchAddress: () => 108,
    frameAt: (returnAddress) => ({ line: returnAddress > 120 ? 2 + lines.length : 3 }),
  },
});

const always = { address: 107, bytes: [0x90, 0xe9] };
const never = { address: 107, bytes: Array(6).fill(0x90) };
const noCall = { address: 100, bytes: Array(5).fill(0x90) };

// prettier-ignore
test.each([
  [['if (isUnsafe(I))', '  return false;'], [['guard', always], ['guard', never]]],
  [['if (isWide(I))', '  widen(I);'], [['case', never]]],
  [['if (A && isExact(I))', '  shift(I);'], [['condition', always], ['case', never]]],
  [['if (isWide(I))', '  widen(I);', 'else narrow(I);'], []],
  [['if (auto *C = dyn_cast<Constant>(V))', '  use(C);'], []],
  [['while (A && more(I))', '  step(I);'], []],
])('what can be left out of %j', (lines, expected) => {
  const found = branchFaults(codeOf(...lines), 0).map(({ omits, patches }) => [omits, patches]);
  expect(found).toEqual(expected.map(([omits, jump]) => [omits, [jump, noCall]]));
});

test.each([
  ['I->dropFlags();', [[noCall]]],
  ['I->setName(N);', []],
  ['assert(I->dropFlags());', []],
  ['bool Changed = I->dropFlags();', []],
])('a call is left out only if it is the whole statement: %s', (line, expected) => {
  expect(callFaults(codeOf(line), 0, 2, 100, 107).map(({ patches }) => patches)).toEqual(expected);
});

/** Of two blocks, the first has these signals. */
function example(signals, faultyRow) {
  const names = allSignals;
  const values = Float32Array.from([...names.map((name) => Number(signals.includes(name))), ...names.map(() => 0)]);
  return { family: 'llvm', values, faulty: [[faultyRow]] };
}

test('planted faults weigh as much as the real bugs, however many they are', () => {
  const real = Array(10).fill(example(['leadUp'], 0));
  expect(fitWeights(real, []).leadUp).toBeGreaterThan(2);
  expect(fitWeights(real, Array(50).fill(example(['leadUp'], 1))).leadUp).toBeCloseTo(0, 1);
});

test('planted faults say nothing of rarity', () => {
  const real = Array(10).fill(example(['rarity'], 0));
  const alone = fitWeights(real, []).rarity;
  expect(fitWeights(real, Array(10).fill(example(['rarity'], 1))).rarity).toBeCloseTo(alone, 1);
});
