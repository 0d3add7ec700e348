// Rewrites IR and flags that are too new for the toolchain.
import { errorOf, type FaultlineError } from '../../base/diagnostics/errors';
import { isForOtherTarget, olderFlags } from '../../input/older-flags';
import type { Reproducer } from '../../input/types';
import { olderIr } from '../../ir/older';
import type { Refusal } from '../stages/refusal';

/** A candidate on its way to being read by a toolchain that is older than it. */
export interface Adapted {
  reproducer: Reproducer;
  args: string[];
  changes: { change: string; exact: boolean; inSource?: boolean }[];
}

/** One step on that way. The user's own flags stay as they are, since one that is unknown is likelier a slip. */
export function adapt({ reproducer, args, changes }: Adapted, { complaint }: Refusal): Adapted | undefined {
  const { language, content, flagsFrom, laterStages = [] } = reproducer;
  const ir = language === 'll' || language === 'mir' ? olderIr(content.toString('latin1'), complaint) : undefined;
  if (ir) {
    const respelled = { ...reproducer, content: Buffer.from(ir.ir, 'latin1') };
    return { reproducer: respelled, args, changes: [...changes, { ...ir, inSource: true }] };
  }
  const isFromText = reproducer.args && flagsFrom !== 'user';
  const first = olderFlags(args, complaint, reproducer.claim?.kind === 'miscompilation');
  if (first && (isFromText || first.exact)) return { reproducer, args: first.args, changes: [...changes, first] };
  for (const [index, stage] of isFromText ? laterStages.entries() : []) {
    const later = olderFlags(stage.args, complaint);
    if (!later) continue;
    const stages = laterStages.with(index, { ...stage, args: later.args });
    return { reproducer: { ...reproducer, laterStages: stages }, args, changes: [...changes, later] };
  }
  return undefined;
}

export function isAboutSource({ complaint }: Refusal, { name }: Reproducer): boolean {
  return complaint.includes(`${name}:`);
}

/** The refusal, with lines counted as in the user's own file. */
export function explainRefusal(
  refusal: Refusal,
  { reproducer, args }: Adapted,
  reader: string | undefined,
): FaultlineError {
  const { name, place: { file = name, line: first = 1 } = {} } = reproducer;

  const moved = (line: string) => String(Number(line) + first - 1);
  let isOwnFile = false;
  const lines = refusal.data.lines.map((text) => {
    // a.c:3:5: error: …   and below it   3 |   return x
    if (/^\S+:\d+:/.test(text)) isOwnFile = text.startsWith(`${name}:`);
    if (!isOwnFile) return text;
    return text.startsWith(`${name}:`)
      ? file + text.slice(name.length).replace(/\d+/, moved)
      : text.replace(/^ *(\d+)(?= \|)/, (all, line: string) => moved(line).padStart(all.length));
  });
  const header = isForOtherTarget(args) && /'(\S+)' file not found/.exec(refusal.complaint)?.[1];
  const error = header
    ? errorOf('missing-target-header', { name, header, lines })
    : errorOf('refused', { ...refusal.data, lines, reader });
  return error.offering('edit-command');
}
