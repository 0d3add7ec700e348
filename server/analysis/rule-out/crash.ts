// Tests whether flags or limits, and not the compiler, cause a crash.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import { reopened, type Reproduction } from '../reproduce/attempt';
import { isRefusal, refusal } from '../stages/refusal';
import { requiredSteps } from '../stages/types';

const emptyFunction = Buffer.from('define void @empty() {\n  ret void\n}\n');

/** For a crash: what the user's flags, or our own limits, bring about. */
export async function ruleOutCrash(found: Reproduction): Promise<Diagnostic | undefined> {
  const { reproducer, args, compiled, session } = found;
  const { crash, process } = compiled;
  const refused = (run = compiled) => refusal(reproducer.compiler, reproducer.name, run, session);

  if (/out of memory|std::bad_alloc|virtual memory exhausted/.test(process.stderr)) {
    const { whole } = found.chain;
    if (requiredSteps(whole).length === 0 && (await found.judge.trial(whole, { steps: [] })).outcome === 'fail') {
      throw errorOf('out-of-memory-without-passes');
    }
    return diagnostic('out-of-memory');
  }

  const verified = args.filter((arg) => !/^--?disable-verify(=(true|1))?$/.test(arg));
  if (verified.length < args.length) {
    const unchanged = await (await reopened({ ...found, args: verified }))?.first.compile({ steps: [] });
    if (unchanged && isRefusal(unchanged)) throw refused(unchanged);
  }

  // An error that needs no code to show is about the flags.
  if (crash?.cause === 'fatal-error' && reproducer.language === 'll') {
    const chain = await reopened({ ...found, reproducer: { ...reproducer, content: emptyFunction } });
    const trial = chain && (await found.judge.trial(chain.whole, {}));
    if (trial?.outcome === 'fail' && !/Cannot select|machine code error/.test(process.stderr)) throw refused();
  }
  return undefined;
}
