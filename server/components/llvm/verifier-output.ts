// Parses the messages of LLVM's IR verifier.

/** One message of LLVM's IR verifier, and the values that it prints under it. */
export interface Complaint {
  text: string;
  printed: string[];
}

// A printed type ends no line, so what follows it is on the same one:
//  i32LLVM ERROR: Broken module found, compilation aborted!
//  ptrin function f
const givingUp = /(?:LLVM ERROR|fatal error: error in backend): Broken (?:module|function)/;
const afterComplaints = new RegExp(`(?:in function .*\\n)?(?:${givingUp.source}|^.*Assertion \`)`, 'm');

export const isBrokenIr = (stderr: string) => givingUp.test(stderr);

const printedValue = new RegExp(
  [
    / {1,2}\S/, // an instruction or a type
    /(ptr|label|i\d+|half|b?float|double|\w*fp\d+|%\S+) |[<[](\d+|vscale) x |<?\{ /, // any other value, behind its type
    /(!\d+|<0x\w+>) = |!(\w+\(|[{"])| *#dbg_/, // metadata, or a debug record
    /; ModuleID = |\d+$/,
  ]
    .map(({ source }) => `^(?:${source})`)
    .join('|'),
);

/** In the verifier's order. They are read from the end, as the passes before it may have printed anything. */
export function complaintsIn(stderr: string): Complaint[] {
  const end = stderr.search(afterComplaints);
  // An invoke, a landing pad and a switch go on over further lines.
  const lines = stderr
    .slice(0, Math.max(0, end))
    .replace(/\n(?: {3,}(?![ #])| {2}(?=\]))/g, ' ')
    .trimEnd()
    .split('\n');
  const complaints: Complaint[] = [];
  let printed: string[] = [];
  for (const line of lines.reverse()) {
    if (printedValue.test(line)) printed.push(line.trim());
    else if (line === '' || (printed.length === 0 && complaints.length > 0)) break;
    else {
      complaints.push({ text: line, printed: printed.reverse() });
      printed = [];
    }
  }
  return complaints.reverse();
}
