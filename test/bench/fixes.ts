// Checks the upstream fixes of some bugs, and wrong ones. docs/internals/benchmark.md has the method.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch, parsePatch } from 'diff';
import { messageOf } from '../../server/base/diagnostics/errors';
import { checkFix } from '../../server/operations/check-fix';
import { quietHost, type Case } from './corpus';
import wrongFixes from './wrong-fixes.json';

/** Each bug's upstream fix, or else its wrong ones. Every edit is checked on a private copy. */
export async function benchFixes(cases: Case[], sourceRoot: string, which: string): Promise<void> {
  const textOf = (path: string) => readFileSync(join(sourceRoot, path), 'utf8');
  const editsOf = ({ id, request }: Case) => {
    if (which === 'wrong') {
      const own = wrongFixes.filter(({ bug }) => bug === id);
      return own.map(({ kind, path, before, insert }) => ({
        kind,
        patched: { [path]: textOf(path).replace(before, `${insert}\n$&`) },
      }));
    }
    const files = parsePatch(JSON.parse(readFileSync(request.source.path, 'utf8')).patch).map((change) => {
      const path = change.oldFileName.slice(2);
      return [path, applyPatch(textOf(path), change, { fuzzFactor: 1 })];
    });
    return [{ kind: 'upstream', patched: Object.fromEntries(files) }];
  };
  const counts = { accepted: 0, refused: 0, 'left the reproducer failing': 0 };
  for (const bug of cases) {
    for (const { kind, patched } of editsOf(bug)) {
      const started = performance.now();
      const result = await checkFix({ ...bug.request, patched, lit: true }, quietHost).catch((error) => ({
        summary: messageOf(error),
      }));
      const isAccepted = result.fixed || result.needsTestUpdates;
      counts[isAccepted ? 'accepted' : result.reproducer?.passes ? 'refused' : 'left the reproducer failing']++;
      console.log(`${bug.id}, ${kind}, ${Math.round((performance.now() - started) / 1000)} s: ${result.summary}`);
    }
  }
  console.log(counts, `Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
}
