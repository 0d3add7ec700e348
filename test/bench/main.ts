import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { rankByEvidence } from '../../server/ranking/default-ranker';
import { cacheDirectory } from '../../server/storage/cache';
import { readCorpus } from './corpus';
import { measure, store, stored } from './measure';
import { scoreCase } from './scoring';

async function main() {
const { values, positionals } = parseArgs({ allowPositionals: true, options: { evidence: { type: 'string', default: join(cacheDirectory(), 'bench') }, only: { type: 'string' }, rescore: { type: 'boolean' } } });
for (const bug of positionals.flatMap(readCorpus)) {
  if (values.only && !values.only.split(',').includes(bug.id)) continue;
  const m = values.rescore ? stored(values.evidence, bug) : await measure(bug, { default: true, paper: false });
  if (!m) continue;
  if (!values.rescore) await store(values.evidence, bug, m);
  const r = scoreCase(m.observations && rankByEvidence(m.observations), bug.fix);
  console.error(bug.set, bug.id, m.error ?? `${r.file?.first}/${r.function?.first}/${r.line?.first} ${JSON.stringify(Object.values(m.report!.stats))} cpu ${m.cpuSeconds!.own.toFixed(1)}+${m.cpuSeconds!.children.toFixed(1)} ${m.report!.steps.filter((s) => s.causal).map((s) => s.name + (s.role === 'guilty' ? '*' : ''))}`);
}
}
void main();
