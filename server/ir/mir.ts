// MIR is YAML: a block of IR, indented, and then one document for each machine function.

export const hasMachineCode = (text: string) => /^body: +\|/m.test(text);

export const isMir = (text: string) => hasMachineCode(text) || /^--- \|/m.test(text);

/** The IR that MIR holds, or IR itself. */
export function irIn(text: string): string {
  if (!isMir(text)) return text;
  return /^--- \|.*\n((?:(?:[ \t].*)?\n)*)/m.exec(text)?.[1]!.replace(/^[ \t]+/gm, '') ?? '';
}

/** The indexes of the lines that are machine instructions. */
export function machineInstructions(lines: readonly string[]): number[] {
  let isInBody = false;
  return lines.flatMap((line, index) => {
    if (/^[^\s#]/.test(line)) isInBody = line.startsWith('body:');
    // bb.1.loop:   successors: %bb.2   liveins: $edi   ; a comment
    return isInBody && /^\s+(?!bb\.\d|successors:|liveins:)[^\s;#]/.test(line) ? [index] : [];
  });
}

export const withoutMirComments = (text: string) => text.replace(/^(#|[ \t]*;).*\n/gm, '');

export const commentMark = (text: string) => (isMir(text) ? '#' : ';');
