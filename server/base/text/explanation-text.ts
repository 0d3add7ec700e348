import type { Change, DecisiveBranch, Explanation, Origin } from '../protocol/explanation';

const signs = { created: '+', changed: '~', replaced: '-', erased: '-' };
const longestInstruction = 110;

const clipped = (text: string, length: number) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const placeOf = ({ path, line }: { path: string; line: number }) => `${path.slice(path.lastIndexOf('/') + 1)}:${line}`;

/** The line that made a change, and the first caller in another file, or else its own caller. */
function originLines(verb: string, [maker, ...callers]: Origin): string[] {
  if (!maker) return [];
  const others = callers.filter((frame) => frame.function !== maker.function && frame.path.endsWith('.cpp'));
  const asker = (maker.path.includes('/Utils/') && others.find(({ path }) => path !== maker.path)) || others[0];
  const rows = [
    [`${verb} ${maker.function}`, maker] as const,
    ...(asker ? [[`for ${asker.function}`, asker] as const] : []),
  ];
  const width = Math.max(...rows.map(([text]) => text.length));
  return rows.map(([text, place]) => `  ${text.padEnd(width)}   ${placeOf(place)}`);
}

function changeLines({ kind, text, was, by, why, origin }: Change): string[] {
  const shown = `${signs[kind]} ${clipped(text, longestInstruction)}${by ? `  → ${clipped(by, 40)}` : ''}`;
  const told = why && clipped(why, 160);
  return [
    ...(told && shown.length + told.length > 110 ? [shown, `  ${told}`] : [`${shown}   ${told ?? ''}`.trimEnd()]),
    ...(was && was !== text ? [`  was ${clipped(was, longestInstruction)}`] : []),
    ...originLines(was === text ? 'moved or rewired by' : `${kind} by`, origin),
  ];
}

/** The wrong changes with their origins, or what a crash was handling, as plain lines. */
export function wrongChangeLines({ changes, handling }: Explanation, most = 3): string[] {
  const wrong = changes.filter((change) => change.wrong).slice(0, most);
  if (!handling) return wrong.flatMap(changeLines);
  return [`${clipped(handling.text, longestInstruction)}   was being handled`, ...originLines('in', handling.origin)];
}

export function branchLine(branch: DecisiveBranch): string {
  const { condition = branch.function, was, hit, executions = 1 } = branch;
  const when = executions > 1 && hit ? ` (hit ${hit})` : '';
  const outcome =
    was === undefined ? `inverted${when}, the failure goes` : `was ${was}${when}; the other way, the failure goes`;
  return `${placeOf(branch)}   ${condition}   ${outcome}`;
}
