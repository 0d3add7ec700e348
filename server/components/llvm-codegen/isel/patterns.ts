// Finds the patterns in a target's .td files that select a node, or that give a machine instruction.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutComments } from '../../../base/cpp-source';
import type { Explanation } from '../../../base/protocol/explanation';
import { shorten } from '../../../base/text/phrases';
import { walk } from '../../../toolchain/build/files';

type Patterns = NonNullable<Explanation['patterns']>;

/** More than this many say nothing of the one at fault. */
const mostPatterns = 4;
const genericNodes = 'llvm/include/llvm/Target/TargetSelectionDAG.td';

/** The records of TableGen source, each with its first line. */
export function recordsIn(path: string, source: string): Patterns {
  const text = withoutComments(source);
  let [line, at] = [1, 0];
  return Array.from(text.matchAll(/\bdefm?\b[^;{]*/g), ({ 0: record, index }) => {
    line += text.slice(at, (at = index)).split('\n').length - 1;
    return { path, line, text: record.replace(/\s+/g, ' ').trim() };
  });
}

/** `code` is a node (`t5: i32 = RISCVISD::CZERO_EQZ t2, t4`) or an instruction (`%2:gpr = FMAX_D %0, %1`). */
export function patternsAmong(records: Patterns, code: string): Patterns {
  const [, type, node] = /^t\d+: (\w+)\S* = ([\w:]+)/.exec(code) ?? [];
  const opcode = /^(?:.*? = )?(?:[a-z-]+ )*([A-Za-z]\w*)/.exec(code)?.[1];
  // def riscv_czero_eqz : SDNode<"RISCVISD::CZERO_EQZ", SDTIntBinOp>
  const definition =
    node && new RegExp(`^def (\\w+) ?: ?\\w*SDNode<"(ISD::|\\w+ISD::(?=[^"]*"))?${node.replace(/^\w+::/, '')}"`, 'i');
  const names = definition ? records.flatMap(({ text }) => definition.exec(text)?.[1] ?? []) : [opcode];
  const use = new RegExp(`\\((${names.join('|')})[ )]`);
  const using = names.length > 0 ? records.filter(({ path, text }) => path !== genericNodes && use.test(text)) : [];
  const typed = using.filter(({ text }) => type && new RegExp(`\\b${type}\\b`).test(text));
  return [using, typed].find(({ length }) => length <= mostPatterns) ?? [];
}

export function patternsFor(code: string, target: string, sourceRoot: string): Patterns {
  const paths = [genericNodes, ...walk(sourceRoot, `llvm/lib/Target/${target}`).files];
  const records = paths
    .filter((path) => path.endsWith('.td') && !path.includes('Sched'))
    .flatMap((path) => recordsIn(path, readFileSync(join(sourceRoot, path), 'latin1')));
  return patternsAmong(records, code).map((record) => ({ ...record, text: shorten(record.text, 200) }));
}
