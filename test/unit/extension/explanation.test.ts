import { describe, expect, it } from 'vitest';
import { changeLines, holdsCode, withValues } from '../../../extension/results/step-texts';

describe("the guilty step's texts", () => {
  const body = (...lines) => ['define i8 @f(i8 %x) {', ...lines, '}'].join('\n');
  const explanation = {
    story: '',
    before: body('  %a = freeze i8 %x', '  %b = add i8 %x, 1', '  ret i8 %b'),
    after: body('  %b = add i8 %x, 1', '  ret i8 %b'),
    changes: [],
    values: {
      inputs: [{ name: '%x', value: '127' }],
      before: [{ line: 3, value: '-128' }],
      after: [{ line: 2, value: 'a\nb' }],
    },
  };

  it('have the values beside their instructions, and keep their lines', () => {
    expect(withValues(explanation, 'before')).toContain('%b = add i8 %x, 1  ; = -128\n');
    expect(withValues(explanation, 'after').split('\n')).toEqual([
      'define i8 @f(i8 %x) {  ; %x = 127',
      '  %b = add i8 %x, 1  ; = a b',
      '  ret i8 %b',
      '}',
    ]);
  });

  it('show an erased instruction at the line that followed it', () => {
    const erased = { kind: 'erased', text: '%a = freeze i8 %x', beforeLine: 2, wrong: true, origin: [] };
    expect(changeLines(explanation, 'after')(erased)).toBe(2);
  });

  it('are not compared with a note that the step crashed', () => {
    expect([explanation.after, '; The step fails:\n; #0 0x1234\n'].map(holdsCode)).toEqual([true, false]);
  });
});
