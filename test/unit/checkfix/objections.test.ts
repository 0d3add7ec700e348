import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editedFile } from '../../../server/operations/check-fix/patch/edited-file';
import { objectionsTo } from '../../../server/operations/check-fix/patch/objections';

const check = 'assert(isa<Constant>(Amount) &&\n         "a constant; { always");';
const source = `static cl::opt<bool> EnableFold("enable-fold", cl::init(true));
Value *fold(Instruction &I, Value *Amount) {
  Value *X = I.getOperand(0);
  ${check}
  auto *Shift = cast<BinaryOperator>(X);
  switch (Shift->getOpcode()) {
  case Shl:
    if (Shift->hasOneUse())
      return combine(Shift, Amount);
    break;
  default:
    llvm_unreachable("not a shift");
  }
  return nullptr;
}
`;
const start = 'Value *X = I.getOperand(0);';
const edited = (before: string, after: string) =>
  editedFile('lib/Fold.cpp', after, structuredPatch('a', 'b', before, after))!;

async function objections(from: string, to: string, { line = 5, ...run } = {}) {
  expect(source).toContain(from);
  const crash = { cause: 'assertion', signature: '', summary: 'Assertion failed at Casting.h:578: isa<To>(Val)' };
  const stack = [{ path: 'lib/Fold.cpp', line }];
  const facts = { crash, stack, mayHaveRun: () => true, isShared: () => false, ...run };
  const files = await Promise.all([edited(source, source.replace(from, to)), edited('int a;\n', 'int b;\n')]);
  return objectionsTo(files, facts)
    .map(({ message }) => message)
    .join('; ');
}

test.each([
  [check, '', 'removes the failing assertion'],
  [check, `/* ${check} */`, 'removes'],
  [check, 'I.setName("a");', 'removes'],
  [check, 'if (!isa<Constant>(Amount)) {}', 'removes'],
  ['isa<Constant>(Amount) &&', '(isa<Constant>(Amount) || isa<Argument>(Amount)) &&', 'changes the failing'],
  [check, `if (isa<Constant>(Amount))\n  ${check}`, 'skips'],
  [check, `if (I.hasName()) {\n    ${check}\n  }`, 'skips'],
  [check, `LLVM_DEBUG(${check});`, 'skips'],
  [check, `\n#ifdef EXPENSIVE_CHECKS\n  ${check}\n#endif`, 'skips'],
  ['static cl', '#undef assert\n#define assert(...)\nstatic cl', 'switches assertions off'],
  [start, `return nullptr;\n  ${start}`, 'an unconditional return (Fold.cpp:3)'],
  [start, `if (true || I.hasName()) {\n    log();\n    return nullptr;\n  }\n  ${start}`, 'always true'],
  ['if (Shift->hasOneUse())', 'if (Shift->hasOneUse() && !1)', 'always false'],
  ['if (Shift->hasOneUse())', 'break;\n    if (Shift->hasOneUse())', 'an unconditional break'],
  ['init(true)', 'init(false)', 'a new default for EnableFold'],
])('objects when %j becomes %j', async (from, to, expected) => {
  expect(await objections(from, to)).toContain(expected);
});

test.each([
  [check, 'if (!isa<Constant>(Amount))\n    return nullptr;'],
  [check, 'auto *C = dyn_cast<ConstantInt>(Amount);\n  if (!C)\n    return nullptr;'],
  [check, 'assert(isa<Constant>(Amount) && "other words");'],
  [start, `${start}\n  if (!isa<Constant>(Amount) || I.getNumOperands() == 0)\n    return nullptr;`],
  [start, `${start}\n  if (I.hasName()) {\n    log();\n    return nullptr;\n  }`],
  ['if (Shift->hasOneUse())', 'if (Shift->hasOneUse() && match(X, m_Foo(0, false)))'],
  ['if (Shift->hasOneUse())\n      return combine(Shift, Amount);\n', ''],
  ['  default:', '  case LShr:\n    log();\n    return nullptr;\n  default:'],
  ['    break;', '    return nullptr;'],
])('lets %j become %j', async (from, to) => {
  expect(await objections(from, to)).toBe('');
});

test('only the check that failed counts, and only code that ran', async () => {
  expect(await objections(check, '', { line: 6 })).toBe('');
  expect(await objections(start, `return nullptr;\n  ${start}`, { mayHaveRun: () => false })).toBe('');
  expect(await objections('cast<BinaryOperator>', 'static_cast<BinaryOperator *>', { line: 6 })).toContain(
    'checks nothing',
  );
  expect(await objections('cast<BinaryOperator>', 'cast<Operator>', { line: 6 })).toBe('');
  expect(await objections('llvm_unreachable("not a shift");', 'break;', { line: 13 })).toContain('removes');
  expect(await objections('llvm_unreachable("not a shift");', 'return nullptr;', { line: 13 })).toBe('');
});

test('an assertion is found by the place that the crash names, without a stack', async () => {
  const crashAt = (file: string) => ({ crash: { place: { file, line: 4 } }, stack: [] });
  expect(await objections(check, '', crashAt('Fold.cpp'))).toContain('removes');
  expect(await objections(check, '', crashAt('Other.cpp'))).toBe('');
});

test('shared code may not excuse a caller that breaks its assertion', async () => {
  const guarded = `if (!isa<Constant>(Amount))\n    return nullptr;\n  ${check}`;
  expect(await objections(check, guarded, { isShared: () => true })).toContain('holds for all callers');
});

test('any edit can be read, and its unchanged lines are found on the other side', async () => {
  const pieces = fc.constantFrom('if (', ')', '{', '}', 'return', ';', 'assert(', '"', '/*', '#if 0', 'false', 'a');
  const texts = fc
    .array(fc.array(pieces, { maxLength: 4 }), { minLength: 1 })
    .map((lines) => lines.map((line) => `${line.join(' ')}\n`));
  const property = fc.asyncProperty(texts, texts, async (before, after) => {
    const file = await edited(before.join(''), after.join(''));
    before.forEach(
      (text, index) => file.removed.has(index + 1) || expect(after[file.lineAfter(index + 1) - 1]).toBe(text),
    );
    const stack = before.map((_, index) => ({ path: file.path, line: index + 1 }));
    objectionsTo([file], { crash: { summary: '' }, stack, mayHaveRun: () => true, isShared: () => false });
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
