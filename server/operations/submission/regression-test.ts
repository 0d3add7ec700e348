// Writes a regression test for the user's edit: reduced with the tools from before it, and checked with those after.
import { omit } from 'lodash-es';
import { reproduce } from '../../analysis/reproduce';
import { errorOf } from '../../base/diagnostics/errors';
import type { RegressionTest } from '../../base/protocol/fixes';
import type { Host } from '../../base/protocol/operations';
import type { IsolateRequest } from '../../base/protocol/requests';
import { compilerNamed, families } from '../../components';
import { readCandidates } from '../../input';
import { isMir } from '../../ir/mir';
import { readCase } from '../case';
import { Assessor, isBad } from '../check-fix/assessor';
import { firstToolOf, rebuilt } from '../check-fix/rebuild';
import { reduce } from '../reduce';
import { withSession } from '../session';

export async function regressionTest(request: IsolateRequest, host: Host): Promise<RegressionTest> {
  const theCase = await readCase(request, host);
  const original = theCase.candidates[0]!;
  if (!families[compilerNamed(original.compiler).family].lit) throw errorOf('cannot-write-test');
  const { id, baseline } = (await rebuilt(theCase, host, firstToolOf(original))).after;
  if (!baseline) throw errorOf('no-edit', { toolchain: id });
  const reduction = await reduce({ ...request, toolchain: id, baseline: true }, host);
  const name = `reduced.${reduction.language ?? (isMir(reduction.text) ? 'mir' : 'll')}`;
  const candidates = await readCandidates({ source: { text: reduction.text, name } });
  const { before, after } = await rebuilt(theCase, host, reduction.language ? undefined : firstToolOf(candidates[0]!));

  // The expected output and the reference flags describe the user's own command, and not the reduced test.
  const judging = omit(theCase.judging, 'expectedStdout', 'reference');
  return withSession({ ...theCase, judging }, host, async (session) => {
    const {
      chain: { first: stage },
      judge,
    } = await reproduce(candidates, session, before);
    if (!stage.writeTest) throw errorOf('cannot-write-test');
    const edited = await new Assessor(stage, await stage.withToolchain(after), session, true).trial({}, judge);
    if (isBad(edited)) throw errorOf('reduced-test-still-fails', { summary: edited.summary });
    host.progress({ stage: 'Writing the test' });
    return stage.writeTest(reduction, original, after);
  });
}
