import { expect, test } from 'vitest';
import { readCrash, runningPass } from '../../../server/components/gcc/crash';

const crashOf = (stderr: string, exitCode = 4) => readCrash({ stderr, exitCode, milliseconds: 0 });
const ice = (pass: string, message: string, at = 'a.c:3:1') =>
  `during ${pass}\na.c: In function 'f':\n${at}: internal compiler error: ${message}\n`;

test('an assertion is one failure, whichever pass and source line reach it', () => {
  const message = 'in extract_insn, at recog.cc:2791';
  const [early, late] = [ice('RTL pass: ree', message), ice('RTL pass: final', message, 'a.c:9:4')];
  expect(crashOf(early)).toEqual({
    cause: 'assertion',
    signature: message,
    stack: [],
    place: { file: 'recog.cc', line: 2791 },
    summary: `Internal compiler error: ${message}, during RTL pass ree.`,
  });
  expect(crashOf(late)!.signature).toBe(message);
});

test('segmentation faults in two passes are two failures', () => {
  const [first, second] = ['GIMPLE pass: fre', 'GIMPLE pass: dom'].map((pass) => ice(pass, 'Segmentation fault'));
  expect(crashOf(first!)!.signature).not.toBe(crashOf(second!)!.signature);
  expect(crashOf(first).cause).toBe('signal');
  expect(runningPass(first!)).toBe('tree-fre');
});

test("a verifier's complaint is the same failure in a release and in a checking build", () => {
  const complaint = (block: number) => `a.c:2:5: error: missing barrier after block ${block}\n`;
  const release = crashOf(`${complaint(3)}a.c:2: confused by earlier errors, bailing out\n`, 1);
  const checking = crashOf(complaint(7) + ice('RTL pass: bbro', 'verify_flow_info failed'));
  expect(release!.cause).toBe('invalid-ir');
  expect(checking!.signature).toBe(release!.signature);
});

test('a death by signal is a crash, unless we stopped the compiler', () => {
  const killed = { stderr: '', signal: 'SIGKILL', milliseconds: 0 };
  expect(readCrash({ ...killed, signal: 'SIGSEGV' })!.signature).toBe('SIGSEGV');
  expect(readCrash({ ...killed, stopped: 'time' })).toBeUndefined();
});

test('an error in the source is no crash, whatever it says', () => {
  expect(crashOf("a.c:1:9: error: expected ';' before '}' token\n", 1)).toBeUndefined();
  expect(crashOf('a.c:1:2: error: #error internal compiler error: none\n', 1)).toBeUndefined();
});
