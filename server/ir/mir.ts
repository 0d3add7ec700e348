// Reads and edits the text of machine IR.
// MIR is YAML: a block of IR, indented, and then one document for each machine function.

export const hasMachineCode = (text: string) => /^body: +\|/m.test(text);

export const isMir = (text: string) => hasMachineCode(text) || /^--- \|/m.test(text);

const irBlock = /^--- \|.*\n((?:(?:[ \t].*)?\n)*)/m;

/** The IR that MIR holds, or IR itself. */
export function irIn(text: string): string {
  if (!isMir(text)) return text;
  return irBlock.exec(text)?.[1]!.replace(/^[ \t]+/gm, '') ?? '';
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

export function hasVirtualRegisters(mir: string): boolean {
  const lines = mir.split('\n');
  return machineInstructions(lines).some((index) => /%\d/.test(lines[index]!));
}

export const machineFunctionsIn = (mir: string) => [...mir.matchAll(/^name: +(\S+)/gm)].map((match) => match[1]!);

/** Its IR stays, for the others may call it. */
export function withoutMachineFunction(mir: string, name: string): string {
  const documents = mir.split(/^(?=---)/m);
  return documents.filter((document) => machineFunctionsIn(document)[0] !== name).join('');
}

const withoutField = (name: string) => (mir: string) => mir.replace(new RegExp(`^${name}:.*\\n( .*\\n)*`, 'gm'), '');

/** Each takes out what a test seldom needs. Any may lose the failure, or leave MIR that does not parse. */
export const tidyingMirEdits: ((mir: string) => string)[] = [
  (mir) => mir.replace(/^(#|[ \t]*;| +source_filename = ).*\n/gm, '').replace(/[ \t]+$/gm, ''),
  (mir) => mir.replace(irBlock, '').replace(/^\.\.\.\n/, ''),
  ...['alignment', 'registers', 'liveins', 'frameInfo', 'machineFunctionInfo'].map(withoutField),
];

export const commentMark = (text: string) => (isMir(text) ? '#' : ';');
