import type { Compiled, Crash, Oracle } from '../compilers/types';
import { excerpt, otherFailure, type Detector } from './detector';

export const detectCrash: Detector = async (_subject, compiled) => {
  return compiled.crash && { oracle: crashOracle(compiled.crash, compiled) };
};

export function crashOracle({ signature, summary, stack }: Crash, { process }: Compiled): Oracle {
  return {
    failure: { kind: 'crash', signature, summary, stack: stack ?? [], output: excerpt(process.stderr) },
    async trial(subject, variant) {
      const compiled = await subject.compile(variant);
      if (compiled.output !== undefined) return { outcome: 'pass', summary: 'The compile succeeds.', compiled };
      if (compiled.crash?.signature === signature) return { outcome: 'fail', summary, compiled };
      return { ...otherFailure(compiled), compiled };
    },
  };
}
