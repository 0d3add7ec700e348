// Parses a model's reply, and applies its edits in memory.
import { patchablePath, type PatchedFiles } from '../../base/protocol/requests';
import { attempt } from '../../base/storage/files';

export interface Edit {
  path: string;
  old: string;
  replacement: string;
}

export interface ToolCall {
  name: string;
  input: unknown;
}

/** What is wrong with a reply, in words for the model. */
export class BadReply extends Error {}

export const replyFormat = `To change the source, write one block like this for each place:

FILE llvm/lib/Transforms/Example/Example.cpp
<<<<<<< OLD
whole lines as they stand in the file, without their numbers, and enough of them to occur only once
=======
the lines to put in their place
>>>>>>> NEW

Each reply's blocks apply to the original files: nothing of an earlier patch is kept. You may change only existing \
.cpp and .h files under llvm/lib. To learn more first, reply with no blocks and up to five lines like this, each with a tool's name and its input as JSON on one line:
TOOL read_source {"path": "llvm/lib/Transforms/Example/Example.cpp", "find": "foldExample("}`;

const block = /(?:^FILE:? +`?([^\s`]+)`? *\n(?:(?:```.*)?\n)*)?^<{7} OLD *\n([^]*?)^={7} *\n([^]*?)^>{7} NEW/gm;

/** Without a reasoning model's thoughts. Some servers put the opening tag into the prompt, and a reply may end before the closing one. */
export const withoutThoughts = (text: string) => text.replace(/^[^]*<\/think(ing)?>|^\s*<think(ing)?>[^]*/, '').trim();

export function readReply(written: string): { edits: Edit[]; calls: ToolCall[] } {
  const text = written.replaceAll('\r\n', '\n');
  let path = '';
  const edits = [...text.matchAll(block)].map(([, named, old, replacement]) => ({
    path: (path = named ?? path),
    old: old!,
    replacement: replacement!,
  }));
  // Half a patch must not be checked as if it were the whole.
  if (edits.length !== (text.match(/^<{7}/gm)?.length ?? 0) || edits.some((edit) => !edit.path)) {
    throw new BadReply('A block is incomplete. Each needs its FILE, OLD, ======= and NEW lines.');
  }
  const calls = Array.from(text.matchAll(/^`?TOOL +(\w+) *(.*?)`? *$/gm), ([, name, json]) => {
    const input = attempt((): unknown => JSON.parse(json || '{}'));
    if (input === undefined) throw new BadReply(`The input of ${name} is not JSON on one line.`);
    return { name: name!, input };
  });
  return { edits, calls: calls.slice(0, 5) };
}

// A compile error would quote what such a line reads.
const readsOutside = /#\s*(?:include|import|embed)\w*\s*(?:["<](?:\/|[^\n]*\.\.)|[^\s"<])|\.incbin\b/;

/** The new text of each file that the edits change. */
export async function applyEdits(edits: Edit[], read: (path: string) => Promise<string>): Promise<PatchedFiles> {
  const files: PatchedFiles = {};
  for (const { path, old, replacement } of edits) {
    if (!patchablePath.safeParse(path).success) {
      throw new BadReply(`${path} may not be changed. Only .cpp and .h files under llvm/lib may.`);
    }
    if (readsOutside.test(replacement)) throw new BadReply("A patch may include only LLVM's and C++'s own headers.");
    files[path] = replaceLines(files[path] ?? (await read(path)), old, replacement, path);
  }
  const changed: PatchedFiles = {};
  for (const [path, text] of Object.entries(files)) if (text !== (await read(path))) changed[path] = text;
  if (Object.keys(changed).length === 0) throw new BadReply('The patch changes nothing.');
  return changed;
}

/** Models often get the indentation wrong, so lines match without it. */
function replaceLines(text: string, old: string, replacement: string, path: string): string {
  const linesOf = (part: string) => part.split('\n').slice(0, -1);
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const [lines, wanted] = [text.split(ending), linesOf(old).map((line) => line.trim())];
  const starts = [...lines.keys()].filter((at) => wanted.every((line, index) => lines[at + index]?.trim() === line));
  if (!old.trim() || starts.length !== 1) {
    const problem = starts.length ? `occur ${starts.length} times in ${path}. Give more of them` : `are not in ${path}`;
    throw new BadReply(`The patch does not apply: the OLD lines that start "${wanted[0] ?? ''}" ${problem}.`);
  }
  return lines.toSpliced(starts[0]!, wanted.length, ...linesOf(replacement)).join(ending);
}
