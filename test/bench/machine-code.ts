// Measures the judge of machine code on functions of LLVM's own tests. docs/internals/benchmark.md has the method.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkMachineCode } from '../../server/analysis/judges/machine-code/check';
import { wordsOf } from '../../server/base/diagnostics';
import { sha256 } from '../../server/base/storage/cache';
import { machineCodeOf } from '../../server/components/llvm-codegen/harness';
import { writesMir } from '../../server/components/llvm/mir';
import { findRuns } from '../../server/components/llvm/regression-tests';
import { LlvmTool } from '../../server/components/llvm/tools';
import { keepingFunctions } from '../../server/ir/functions';
import { readModule } from '../../server/ir/reader';
import { withoutComments } from '../../server/ir/text';
import { withSession } from '../../server/operations/session';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { quietHost } from './corpus';

const budget = 20_000;

/** Every function with the first command of its file, in the order of a hash of its name. */
async function sampleOf(sourceRoot: string, target: string) {
  const runs = await findRuns(sourceRoot, [`llvm/test/CodeGen/${target}`], 'llc', () => true);
  return runs
    .filter(({ args }) => !writesMir(args) && !args.some((arg) => /filetype|start-/.test(arg)))
    .flatMap(({ path, args }) => {
      const headers = readFileSync(join(sourceRoot, path), 'latin1').matchAll(/^define [^@\n]*(@[\w.$-]+)\(/gm);
      return Array.from(headers, ([, name]) => ({ path, args, name, key: sha256(`${path} ${name}`) }));
    })
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Each alarm is saved as a reproducer in `folder`. */
export async function benchMachineCode(
  sourceRoot: string,
  targets: string[],
  wanted: number,
  id: string | undefined,
  folder: string,
) {
  const toolchain = await resolveToolchain({ id, family: 'llvm' }, quietHost);
  mkdirSync(folder, { recursive: true });
  for (const target of targets) {
    const sample = await sampleOf(sourceRoot, target);
    const counts = { tried: 0, judged: 0, rich: 0, alarms: 0 };
    const gaps = new Map<string, number>();
    await withSession({}, quietHost, async (session) => {
      const llc = await LlvmTool.open('llc', { toolchain, session });
      const judge = async ({ path, args, name }) => {
        const module = readModule(readFileSync(join(sourceRoot, path), 'utf8'));
        const own = module.functions.get(name);
        if (!own || own.text.includes('<vscale')) return 'scalable vectors, or IR that cannot be read';
        const ir = withoutComments(keepingFunctions(module, [own]));
        const { output } = await llc.run(llc.command([...args, session.scratch.store(ir, '.ll'), '-o', '-']));
        if (output === undefined) return 'llc fails';
        const code = machineCodeOf(ir, output, { toolchain, session, llc, flags: args });
        const checked = await checkMachineCode(code, { budget }, session);
        if (checked.result === 'no verdict')
          return wordsOf(checked.why)
            .replace(/^.*verdict on |, in @.*|\. Add a main.*|\n[^]*/g, '')
            .slice(0, 110);
        counts.judged++;
        if (/<\d+ x |\b(half|bfloat|float|double|fp128|x86_fp80|load|store)\b/.test(withoutComments(own.text)))
          counts.rich++;
        if (checked.result !== 'wrong') return undefined;
        const file = join(folder, `${target}-${name.slice(1, 60)}.ll`);
        writeFileSync(file, `; RUN: llc ${args.join(' ')} %s\n${ir}`);
        console.log(`Alarm ${++counts.alarms}: ${path} ${args.join(' ')}\n  ${checked.summary.slice(0, 300)}`);
        return undefined;
      };
      const work = async () => {
        while (counts.judged < wanted && counts.tried < sample.length) {
          const gap = await judge(sample[counts.tried++]);
          if (gap) gaps.set(gap, (gaps.get(gap) ?? 0) + 1);
        }
      };
      await Promise.all(Array.from({ length: session.runner.jobs }, work));
    });
    const { tried, judged, rich, alarms } = counts;
    console.log(`${target}: ${judged} of ${tried} judged, ${rich} with vectors, floats or memory, ${alarms} alarms`);
    for (const [gap, count] of [...gaps].sort((a, b) => b[1] - a[1]).slice(0, 12)) console.log(`  ${count} ${gap}`);
  }
}
