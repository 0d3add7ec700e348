import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { readCrash } from '../../server/components/llvm/crash';
import { complaintsIn } from '../../server/components/llvm/verifier-output';

const healthy = `define void @counts(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
`;

// Each is a body that opt can read, the first complaint about it, and what is printed under that.
const invalid = [
  [
    '%a = add i8 %b, 1\n%b = add i8 %x, 1\nret i8 %a',
    'Instruction does not dominate all uses!',
    ['%b = add i8 %x, 1', '%a = add i8 %b, 1'],
  ],
  [
    '%n = call i8 @llvm.ctlz.i8(i8 %x, i1 poison)\nret i8 %n',
    'immarg operand has non-immediate parameter',
    ['i1 poison', '%n = call i8 @llvm.ctlz.i8(i8 %x, i1 poison)'],
  ],
  [
    'switch i8 %x, label %end [ i8 1, label %end ]\nend:\n%p = phi i8 [ 0, %entry ]\nret i8 %p',
    'PHINode should have one entry for each predecessor of its parent basic block!',
    ['%p = phi i8 [ 0, %entry ]'],
  ],
  ['br label %entry', 'Entry block to function must not have predecessors!', ['label %entry']],
  [
    'br label %pad\npad:\n%caught = landingpad i8 cleanup\nret i8 0',
    'Block containing LandingPadInst must be jumped to only by the unwind edge of an invoke.',
    ['%caught = landingpad i8 cleanup'],
  ],
  [
    '%v = load atomic [1 x i8], ptr null unordered, align 1\nret i8 0',
    'atomic load operand must have integer, pointer, or floating point type!',
    ['[1 x i8]  %v = load atomic [1 x i8], ptr null unordered, align 1'],
  ],
  ['%v = load i8, ptr null, !range !{i8 1}\nret i8 0', 'Unfinished range!', ['!0 = !{i8 1}']],
];

describe.each(['no-op-function', 'print<scalar-evolution>', 'print<loops>', 'print<domtree>', 'print'])(
  'after %s',
  (pass) => {
    test.each(invalid)('%j', async (body, text, printed) => {
      const noise = await execa('opt-19', [`-passes=function(${pass})`, '-disable-output'], {
        input: healthy,
        stripFinalNewline: false,
      });
      const input = `define i8 @f(i8 %x) personality ptr null {\nentry:\n${body}\n}\n`;
      const env = { LLVM_DISABLE_SYMBOLIZATION: '1' };
      const run = await execa('opt-19', ['-disable-verify', '-passes=verify', '-disable-output'], {
        input,
        env,
        reject: false,
      });
      const stderr = noise.stderr + run.stderr;
      expect(complaintsIn(stderr)[0]).toEqual({ text, printed });
      expect(readCrash({ ...run, stderr })).toMatchObject({
        cause: 'invalid-ir',
        summary: `The IR is left invalid: ${text}`,
      });
    });
  },
);
