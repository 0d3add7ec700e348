import { expect, test } from 'vitest';
import { olderFlags } from '../../../server/input/older-flags';

test.each([
  ['-O2 -new 4 -old', "Unknown command line argument '-new'.", '-O2 -old'],
  ['-O2 -mllvm -new -mllvm 4 -mllvm -old', "Unknown command line argument '-new'.", '-O2 -mllvm -old'],
  ['-O2 -fnew', "error: unknown argument '-fnew'; did you mean '-fold'?", '-O2'],
  ['--param new=1 -O2', 'unrecognized command-line option ‘--param=new=1’', '-O2'],
  ['-std=gnu23', 'unrecognized command-line option ‘-std=gnu23’', '-std=gnu2x'],
  ['-passes=gvn,simplifycfg<no-new;old>', "invalid SimplifyCFG pass parameter 'new'", '-passes=gvn,simplifycfg<old>'],
  ['-p function(loop(new)),gvn', "unknown loop pass 'new'", '-p gvn'],
  ['-passes=dse<new>', "unknown pass name 'dse<new>'", '-passes=dse'],
  ['-O2 -march=z16', "unknown target CPU 'z16'", '--target=s390x-linux-gnu -O2 -march=z16'],
  ['-O2 -mtune=k8 -march=znver9', 'bad value ‘znver9’ for ‘-march=’ switch', '-O2 -mtune=k8'],
  ['-passes=new', "unknown pass name 'new'", undefined],
  ['-pases=gvn', "Unknown command line argument '-pases=gvn'.", undefined],
  ['-O2', "/usr/include/a.h:1:1: fatal error: 'b.h' file not found", undefined],
])('%s, refused with %s', (args, complaint, older) => {
  expect(olderFlags(args.split(' '), complaint)?.args.join(' ')).toBe(older);
});

test("a program that has to run loses another machine's processor", () => {
  expect(olderFlags(['-O2', '-march=z16'], "unknown target CPU 'z16'", true)).toMatchObject({
    args: ['-O2'],
    exact: false,
  });
});
