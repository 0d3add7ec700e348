// Reads GCC's GIMPLE and RTL dumps.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The code of each function after one pass, by the function's name. */
export type Bodies = Map<string, string>;

export const dumpFlags = (directory: string) => ['-fdump-tree-all', '-fdump-rtl-all', '-dumpdir', `${directory}/`];

// repro.c.112t.fre3
const dumpName = /\.\d+([tr])\.([^.]+)$/;
// ;; Function main (main, funcdef_no=1, decl_uid=1983, cgraph_uid=2, symbol_order=1)
const functionHeader = /^;; Function .*?\((\S+), funcdef_no=.*$/gm;
// int main ()
// {
// …
// }
const gimpleBody = /^\S.*\n\{\n(?:.*\n)*?\}$/gm;
// (note 1 0 3 NOTE_INSN_DELETED): the instruction that has none before it
const firstInstruction = /^\([a-z_]+(?:[/:]\w+)* \d+ 0 \d+ /gm;

/** The dumps that one compile wrote. Each is read on demand. */
export class Dumps {
  private readonly files = new Map<string, string>();

  constructor(directory: string) {
    for (const file of readdirSync(directory)) {
      const [, kind, name] = dumpName.exec(file) ?? [];
      if (kind) this.files.set(`${kind === 't' ? 'tree' : 'rtl'}-${name}`, join(directory, file));
    }
  }

  hasRun(pass: string): boolean {
    return this.fileOf(pass) !== undefined;
  }

  /** The assembler names of the functions that a pass started on, in order. */
  functionsOf(pass: string): string[] {
    const file = this.fileOf(pass);
    const headers = file === undefined ? [] : [...readFileSync(file, 'utf8').matchAll(functionHeader)];
    return [...new Set(headers.map((header) => header[1]!))];
  }

  /** The code after the first of these passes that ran and printed it. */
  firstOf(passes: readonly string[]): Bodies | undefined {
    for (const pass of passes) {
      const file = this.fileOf(pass);
      const bodies = file === undefined ? undefined : readBodies(readFileSync(file, 'utf8'), pass.startsWith('rtl-'));
      if (bodies?.size) return bodies;
    }
    return undefined;
  }

  private fileOf(pass: string): string | undefined {
    // The dump of "rtl-rtl pre" is called "pre".
    return this.files.get(pass.replace(/-.* /, '-'));
  }
}

/** A pass first prints its own remarks, which may quote the code too, and the finished code last. */
export function readBodies(dump: string, isRtl: boolean): Bodies {
  const bodies: Bodies = new Map();
  const headers = [...dump.matchAll(functionHeader)];
  headers.forEach((header, index) => {
    const section = dump.slice(header.index, headers[index + 1]?.index);
    const last = [...section.matchAll(isRtl ? firstInstruction : gimpleBody)].at(-1);
    if (!last || section.includes('EMERGENCY DUMP')) return;
    const code = isRtl ? `;; Function ${header[1]}\n${section.slice(last.index).trimEnd()}` : last[0];
    // Addresses differ from run to run: <var_decl 0x7f3a5c2e1cf0 a>
    bodies.set(header[1]!, `${code.replace(/(<\w+) 0x[\da-f]+/g, '$1')}\n`);
  });
  return bodies;
}
