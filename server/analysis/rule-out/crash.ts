import { isRefusal, refusal } from '../stages/refusal';
import { requiredSteps } from '../stages/types';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Session } from '../session';
import { reopened, type Reproduction } from '../reproduce/attempt';
import { warn } from './doubt';

const emptyFunction = Buffer.from('define void @empty() {\n  ret void\n}\n');

/** For a crash: what the user's flags, or our own limits, bring about. */
export async function ruleOutCrash(found: Reproduction, session: Session): Promise<void> {
  const { reproducer, args, compiled } = found;
  const { crash, process } = compiled;
  const refused = (run = compiled) => refusal(reproducer.compiler, reproducer.name, run, session);

  if (/out of memory|std::bad_alloc|virtual memory exhausted/.test(process.stderr)) {
    const { whole } = found.chain;
    if (requiredSteps(whole).length === 0 && (await found.judge.trial(whole, { steps: [] })).outcome === 'fail') {
      const message = 'The compiler runs out of memory with every pass off. Reduce the input, or raise `ulimit -v`.';
      throw new FaultlineError('cannot-judge', message);
    }
    return warn(
      'The compiler ran out of memory: runs get 4 GiB, or your `ulimit -v`. With more it may finish.',
      session,
    );
  }

  const verified = args.filter((arg) => !/^--?disable-verify(=(true|1))?$/.test(arg));
  if (verified.length < args.length) {
    const unchanged = await (await reopened({ ...found, args: verified }, session))?.first.compile({ steps: [] });
    if (unchanged && isRefusal(unchanged)) throw refused(unchanged);
  }

  // An error that needs no code to show is about the flags.
  if (crash?.cause === 'fatal-error' && reproducer.language === 'll') {
    const chain = await reopened({ ...found, reproducer: { ...reproducer, content: emptyFunction } }, session);
    const trial = chain && (await found.judge.trial(chain.whole, {}));
    if (trial?.outcome === 'fail' && !/Cannot select|machine code error/.test(crash.summary)) throw refused();
  }
}
