// Recognises a crash again by its signature.
import type { Compiled, Crash } from '../stages/types';
import { excerpt, otherFailure, type Diagnose, type Judge } from './judge';

export const detectCrash: Diagnose = async (_compilation, compiled) => {
  return compiled.crash && { judge: crashJudge(compiled.crash, compiled) };
};

export function crashJudge(crash: Crash, { process }: Compiled): Judge {
  const { cause, signature, summary, stack } = crash;
  return {
    crash,
    confirms: true,
    stackOf: (compiled) => compiled.finalStack(),
    failure: {
      kind: 'crash',
      judge: 'crash',
      cause,
      signature,
      summary,
      stack: stack ?? [],
      output: excerpt(process.stderr),
    },
    async trial(compilation, variant) {
      const compiled = await compilation.compile(variant);
      if (compiled.output !== undefined) return { outcome: 'pass', summary: 'The compile succeeds.', compiled };
      const isElsewhere = crash.site && compiled.crash?.site && compiled.crash.site !== crash.site;
      if (compiled.crash?.signature === signature && !isElsewhere) return { outcome: 'fail', summary, compiled };
      return { ...otherFailure(compiled), compiled };
    },
  };
}
