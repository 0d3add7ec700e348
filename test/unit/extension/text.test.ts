import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { responseFile, terminalCommand } from '../../../extension/results/debugging';
import { escapeMarkdown, inlineCode, plain } from '../../../extension/shell/plain-text';
import { readCommand, suggestedCommands } from '../../../extension/starting/command-text';
import type { Detection } from '../../../server/base/protocol/results';

describe('markup', () => {
  it('stays text in Markdown', () => {
    const markdown = new MarkdownIt({ html: true });
    const pieces = fc.constantFrom('[a](command:b)', '<b>', '**', '`', '\\', '\n\n# ', '&amp;', '![', '_', 'a', '1. ');
    const property = fc.property(fc.array(pieces), (parts) => {
      const text = `a${parts.join('')}z`;
      const expected = markdown.utils.escapeHtml(text.replace(/\s+/g, ' '));
      expect(markdown.render(escapeMarkdown(text))).toBe(`<p>${expected}</p>\n`);
      expect(markdown.render(inlineCode(text))).toBe(`<p><code>${expected}</code></p>\n`);
    });
    fc.assert(property);
  });

  it('makes no link and no icon in a notification', () => {
    const text = '[run](command:evil) $(bug) f(x)';
    expect(plain(text)).not.toMatch(/\]\(|\$\(/);
    expect(plain(text).replaceAll('\u200b', '')).toBe(text);
  });
});

describe('the command box', () => {
  const detection: Detection = {
    commands: [
      { compiler: 'clang', args: ['-O2', '-DA=b c'], origin: 'line 1' },
      { compiler: 'clang', args: ['-O3'], origin: 'line 2' },
    ],
    compilers: [
      { name: 'clang', family: 'llvm' },
      { name: 'gcc', family: 'gcc' },
    ],
  };

  it('suggests the detected commands, then the other compilers', () => {
    expect(suggestedCommands(detection)).toEqual(["clang -O2 -DA='b c'", 'clang -O3', 'gcc']);
  });

  it.each([
    ['clang  -O2 "-DA=b c"', {}],
    ['clang -O3', { compiler: 'clang', args: ['-O3'] }],
    ['gcc', { compiler: 'gcc' }],
    ['gcc -Os $(id)', { compiler: 'gcc', args: ['-Os', '$(id)'] }],
    ['clang-19 -O2', { compiler: 'clang', args: ['-O2'] }],
    ['clang++ -O2', { compiler: 'clang', args: ['clang++', '-O2'] }],
    ['$ /usr/bin/x86_64-linux-gnu-gcc-12 -O1 a.c && ./a.out', { compiler: 'gcc', args: ['-O1', 'a.c'] }],
    ['clang -O0 | opt -O2 > a.bc', { compiler: 'clang', args: ['-O0', '|', 'opt', '-O2'] }],
    ['opt -O2', undefined],
    ['clang "-O2', undefined],
  ])('reads %s', (text, choice) => {
    expect(readCommand(text, detection).choice).toEqual(choice);
  });

  it('asks for flags when those of the reproducer are refused', () => {
    const refused = { ...detection, commands: [], problem: 'Refusing -fplugin.' };
    expect(readCommand('clang', refused)).toEqual({ explanation: 'Type the flags to use. Refusing -fplugin.' });
    expect(readCommand('clang -O1', refused).choice).toEqual({ compiler: 'clang', args: ['-O1'] });
  });
});

describe('debugging', () => {
  const run = { program: '/bin/opt', args: ['-passes=a<b;c>', 'a.ll'], cwd: '/' };
  const stop = { file: '/src/GVN.cpp', lineNumber: 7 };

  it('stops gdb and lldb on the line', () => {
    expect(terminalCommand('gdb', run, stop).join(' ')).toBe(
      'gdb -q -ex break GVN.cpp:7 -ex run --args /bin/opt -passes=a<b;c> a.ll',
    );
    expect(terminalCommand('lldb', run, stop).slice(0, 3)).toEqual(['lldb', '-o', 'b GVN.cpp:7']);
  });

  it('skips the executions before the one that matters', () => {
    expect(terminalCommand('gdb', run, { ...stop, hit: 3 }).join(' ')).toContain('GVN.cpp:7 -ex ignore 1 2 -ex run');
    expect(terminalCommand('lldb', run, { ...stop, hit: 3 })).toContain('breakpoint modify -i 2');
  });

  it('lets no file name add a command', () => {
    expect(terminalCommand('gdb', run, { ...stop, file: "a'\nshell id.cpp" })[3]).toBe("break 'ashell id.cpp':7");
  });

  it('quotes a response file', () => {
    expect(responseFile(['-DA="b c"', 'd\\e'])).toBe('"-DA=\\"b c\\""\n"d\\\\e"\n');
  });
});
