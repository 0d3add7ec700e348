// Decides which fields of a request may come from someone other than the user.
import { errorOf } from '../../base/diagnostics/errors';
import type { CheckFixRequest } from '../../base/protocol/operations';
import type { CompilerName } from '../../base/protocol/report';
import { safeFlags } from '../flags';

type Fields = Omit<CheckFixRequest, 'source' | 'lit'>;

/**
 * Who may give each field of a request. `screened` ones may come from a reproducer, a report or a model, once what
 * could run other code or write a file is refused. Only the user names a program to run or a file to read.
 */
const givers: Record<keyof Fields, 'anyone' | 'screened' | 'user'> = {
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
  flagsFolder: 'user',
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
    if (giver === 'user' && fields[name as keyof Fields] !== undefined) throw errorOf('field-only-for-user', { name });
  }
  const refused = fields.aliveArgs?.find((arg) => !harmlessAliveArg.test(arg));
  if (refused !== undefined) throw errorOf('alive-arg-refused', { flag: refused.slice(0, 200) });
  const { args, reference } = fields;
  return { ...fields, args: args && safeFlags(compiler, args), reference: reference && safeFlags(compiler, reference) };
}
