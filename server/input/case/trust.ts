import { FaultlineError } from '../../base/diagnostics/errors';
import type { CheckFixRequest } from '../../base/protocol/operations';
import type { CompilerName } from '../../base/protocol/report';
import { safeFlags } from '../flags';

type Fields = Omit<CheckFixRequest, 'source' | 'lit'>;

/**
 * Who may give each field of a request. `screened` ones may come from a reproducer, a report or a model, once what
 * could run other code or write a file is refused. Only the user names a program to run or a file to read.
 */
export const givers: Record<keyof Fields, 'anyone' | 'screened' | 'user'> = {
  compiler: 'anyone',
  ranker: 'anyone',
  budget: 'anyone',
  seed: 'anyone',
  judge: 'anyone',
  toolchain: 'anyone',
  baseline: 'anyone',
  variants: 'anyone',
  timeoutSeconds: 'anyone',
  programArgs: 'anyone',
  anyway: 'anyone',
  args: 'screened',
  reference: 'screened',
  aliveArgs: 'screened',
  otherSources: 'user',
  testScript: 'user',
  runner: 'user',
  aliveTv: 'user',
  expectStdoutFile: 'user',
  stdinFile: 'user',
  jobs: 'user',
  assertionWasWrong: 'user',
  patched: 'user',
};

// Others of alive-tv's options write files or open connections.
const harmlessAliveArg =
  /^--?((src|tgt)-(unroll|fn)|func|smt-(to|max-mem|random-seed)|disable-(undef|poison)-input|max-\w+-in-bits|bidirectional)(=[\w.]+)?$|^\d+$/;

/** Fields that are not the user's own word, as far as they may be used. Throws on those that may not. */
export function fromStranger<T extends Fields>(fields: T, compiler: CompilerName): T {
  for (const [name, giver] of Object.entries(givers)) {
    if (giver === 'user' && fields[name as keyof Fields] !== undefined) {
      throw new FaultlineError('bad-input', `Refusing ${name}: only the user can give it.`);
    }
  }
  const refused = fields.aliveArgs?.find((arg) => !harmlessAliveArg.test(arg));
  if (refused !== undefined) {
    const wayOut = 'If you trust it, give it yourself with --alive-arg.';
    throw new FaultlineError('bad-input', `Refusing ${refused.slice(0, 200)} for alive-tv. ${wayOut}`);
  }
  const { args, reference } = fields;
  return { ...fields, args: args && safeFlags(compiler, args), reference: reference && safeFlags(compiler, reference) };
}
