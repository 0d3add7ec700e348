/** Ways in which people hand over one source and one command. Each should read as the clean file does. */
export interface Form {
  name: string;
  /** The first is the one to isolate. */
  files: Record<string, string | Uint8Array>;
}

const fence = (label: string, text: string) => `\`\`\`${label}\n${text.trimEnd()}\n\`\`\`\n`;
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const indented = (text: string, prefix: string) => text.replace(/^(?=.)/gm, prefix);
const toForms = (table: Record<string, Form['files']>) =>
  Object.entries(table).map(([name, files]) => ({ name, files }));

export function aprEntry(command: string, bodies: Record<string, string>): object {
  const tests = Object.entries(bodies).map(([name, body]) => ({ test_name: name, test_body: body }));
  return { base_commit: 'ab'.repeat(20), tests: [{ file: 'llvm/test/a.ll', commands: [command], tests }] };
}

/** `ir` has no command of its own, and fails under `opt <flag>`. */
export function irForms(ir: string, flag: string): Form[] {
  const clean = `; RUN: opt ${flag} -S %s\n${ir}`;
  const dump = `Stack dump:\n0.\tProgram arguments: /home/kim/build/bin/opt -o /tmp/out.s -S ${flag} /tmp/kim/a.ll\n #0 0x00007f31 main\n`;
  const entry = aprEntry(`opt < %s ${flag} -S`, { only: ir });
  return toForms({
    'a RUN line': { 'a.ll': clean },
    'a BOM': { 'a.ll': `\uFEFF${clean}` },
    CRLF: { 'a.ll': clean.replaceAll('\n', '\r\n') },
    CR: { 'a.ll': clean.replaceAll('\n', '\r') },
    'UTF-16': { 'a.ll': utf16(`\uFEFF${clean.replaceAll('\n', '\r\n')}`) },
    'big-endian UTF-16': { 'a.ll': utf16(`\uFEFF${clean}`).swap16() },
    'Latin-1': { 'a.ll': Buffer.from(`; café\n${clean}`, 'latin1') },
    'no-break spaces from a web page': { 'a.ll': clean.replaceAll(' ', '\u00a0') },
    'an attachment': { 'a.ll.txt': clean },
    'an attachment without its extension': { 'a.txt': clean },
    'capital letters': { 'A.LL': clean },
    'odd characters in the path': { '-my $(dir) é/-a \'b\' "c" %s;*.ll': clean },
    'a continued RUN line': { 'a.ll': `; RUN: opt < %s \\\n; RUN:   ${flag} \\\n; RUN: -S\n${ir}` },
    'pipes and redirections': {
      'a.ll': `; RUN: not --crash opt ${flag} -disable-output <%s 2>&1 >%t | FileCheck %s\n${ir}`,
    },
    'a pipe from llvm-as': { 'a.ll': `; RUN: llvm-as < %s | opt ${flag} | llvm-dis > %t.ll\n${ir}` },
    'a RUN line that is no compiler': { 'a.ll': `; RUN: rm -f %t && mkdir %t\n${clean}` },
    'a bare comment': { 'a.ll': `; bin/opt-19 ${flag} reduced.ll -S\n${ir}` },
    'a labelled comment': {
      'a.ll': `; opt crashes on this, and I don't know why\n;; Reproduce with: \`opt ${flag} a.ll\`\n${ir}`,
    },
    'a Windows command': { 'a.ll': `; C:\\llvm\\bin\\opt.exe ${flag} C:\\tmp\\a.ll -o NUL\n${ir}` },
    'a stack dump in a comment': { 'a.ll': `${indented(dump, '; ')}${ir}` },
    'a stack dump beside its source': { 'log.txt': dump, 'a.ll': ir },
    'a stack dump after its source': { 'report.txt': `${ir}\n${dump}` },
    'a transcript': {
      'session.txt': `kim@box:~/x$ cat a.ll\n${ir}kim@box:~/x$ opt --version\nLLVM 19\nkim@box:~/x$ ../bin/opt ${flag} \\\n  a.ll\n${dump}`,
    },
    'a log with colours': { 'session.log': `\x1b[32m$\x1b[0m cat a.ll\n${ir}\x1b[32m$\x1b[0m opt ${flag} a.ll\n` },
    'a script with a here-document': {
      'run.sh': `#!/bin/sh\ncat > a.ll <<'END'\n${ir}END\ntimeout 10 opt ${flag} a.ll\n`,
    },
    'an issue': {
      'issue.md': `# It crashes\n\n${fence('llvm', ir)}\nRun \`opt ${flag} a.ll\` to see it.\n\n${fence('', 'Segmentation fault')}`,
    },
    'an issue with a RUN line': { 'issue.txt': `Reduced:\n${fence('', clean)}` },
    'an issue with a stack dump': {
      'issue.md': `${fence('ll', ir)}<details>\n\n${fence('console', dump)}\n</details>\n`,
    },
    'an issue with a transcript': { 'issue.md': fence('sh', `[512] % cat a.ll\n${ir}[513] % opt ${flag} a.ll`) },
    'an issue with indented code': { 'issue.md': `opt ${flag} a.ll\n\n${indented(ir, '    ')}` },
    'an issue saved as its source': { 'a.ll': `It crashes:\n${fence('llvm', clean)}` },
    'a quoted issue': { 'issue.md': `${fence('llvm', clean).replace(/^(?=.|\n)/gm, '> ')}` },
    'an APR entry': { 'entry.json': JSON.stringify(entry, null, 2) },
    'an APR entry in a code block': { 'entry.md': fence('json', JSON.stringify(entry)) },
    'a line of the APR JSONL': { 'entry.jsonl': `${JSON.stringify(entry)}\n` },
  });
}

/** `c` has no command of its own, and fails under `clang <flag>`. */
export function cForms(c: string, flag: string): Form[] {
  return toForms({
    'a RUN line in C': { 'a.c': `// RUN: %clang ${flag} -c %s -o %t.o\n${c}` },
    'a block comment': { 'A.C': `/*\n * clang-19 ${flag} -S -emit-llvm a.c\n */\n${c}` },
    'a C attachment': { 'a.txt': `// $ clang ${flag} a.c && ./a.out\n${c}` },
    'a C transcript': {
      'issue.md': fence(
        '',
        `% clangtk -v\nclang version 19\n% clangtk ${flag} small.c; ./a.out\nAborted\n% cat small.c\n${c}%`,
      ),
    },
    'a C issue': { 'issue.md': `${fence('c', c)}\n${fence('', `$ /opt/llvm/bin/clang ${flag} -o out <source>`)}` },
  });
}

/** What clang leaves in /tmp when it crashes. */
export function crashScript(c: string, flag: string): Form['files'] {
  const cc1 = `"/home/kim/bin/clang-19" "-cc1" "-triple" "x86_64-pc-linux-gnu" "-emit-obj" "-disable-free" "-main-file-name" "a.c" "-mrelocation-model" "pic" "-target-feature" "-avx" "-fdebug-compilation-dir=/home/kim" "-internal-isystem" "/home/kim/include" "${flag}"`;
  return {
    'a-1b2c3d.sh': `# Crash reproducer for clang version 19.1.7\n# Driver args: "${flag}" "-c" "a.c"\n# Original command:  ${cc1} "-o" "a.o" "-x" "c" "a.c"\n ${cc1} "-x" "c" "a-1b2c3d.c"\n`,
    'a-1b2c3d.c': c,
  };
}
