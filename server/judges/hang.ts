import { otherFailure, type Diagnose, type Judge } from './judge';

export const detectHang: Diagnose = async (compilation, compiled, session) => {
  if (compiled.process.stopped !== 'time') return undefined;
  // Waiting out the whole limit in every trial would take minutes, so trials get less where the input is small.
  const withoutSteps = await compilation.compile({ steps: [], probe: { coverage: compilation.probe?.slow === false } });
  const limit = session.timeoutSeconds;
  const timeoutSeconds = Math.min(limit, Math.max(limit / 5, 1, (20 * withoutSteps.process.milliseconds) / 1000));
  const summary = `The compiler does not finish within ${limit} s.`;
  const judge: Judge = {
    kind: 'hang',
    failure: { kind: 'hang', signature: 'hang', summary, stack: [] },
    blockLimit: Math.max(12_000_000, 200 * (withoutSteps.coverage?.timing?.end ?? 0)),
    async trial(compilation, variant) {
      const compiled = await compilation.compile({ timeoutSeconds, ...variant });
      if (compiled.output !== undefined) return { outcome: 'pass', summary: 'The compile finishes.', compiled };
      if (compiled.process.stopped === 'time') return { outcome: 'fail', summary, compiled };
      return { ...otherFailure(compiled), compiled };
    },
  };
  return { judge };
};
