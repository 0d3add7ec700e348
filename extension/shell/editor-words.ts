/** What the user can do in the editor in place of giving a flag. */
export type WayOut = 'set-up' | 'toolchains' | 'judging' | 'anyway' | { setting: string };

const option = (name: string) => new RegExp(`(?<![\\w-])\`?--${name}\`?(?![\\w=-])`, 'g');
const setting = (name: string): [string, WayOut] => [`faultline.${name}`, { setting: name }];

/** The server words its advice for the terminal. Phrases come before the single flags in them. */
const phrases: [terminal: RegExp, editor: string, wayOut?: WayOut][] = [
  [/Prepare from a checkout instead: faultline prepare .*?\]/g, 'Set up a toolchain from a checkout instead', 'set-up'],
  [/its "faultline prepare" command/g, '"Set Up Toolchain"', 'set-up'],
  [/the last [`"]?faultline prepare[`"]?/g, 'the toolchain was set up'],
  [/`faultline prepare [^`]* --toolchain [^`]*`/g, '"Instrument It"'],
  [/`faultline prepare --backend (\w+)`/g, '"Set Up Toolchain", with the $1 back end,', 'set-up'],
  [/[`"]?faultline prepare(?: --[a-z]+)?[`"]?/g, '"Set Up Toolchain"', 'set-up'],
  [/[`"]faultline toolchains[`"]/g, 'see the Toolchains view', 'toolchains'],
  [/"faultline toolchains remove [^"]*"/g, 'remove it in the Toolchains view', 'toolchains'],
  [/\(--toolchain [^)]*\)/g, '(make it the default)', 'toolchains'],
  [/with --toolchain\b/g, 'in the Toolchains view', 'toolchains'],
  [/,? or (?:use|pipe it to) "faultline (?:batch|isolate -)"/g, ''],
  [/, or run again with --yes/g, ', or try again and agree'],
  [/\nAdd --baseline to use the tools from before the edit\./g, ''],
  [/"faultline reduce --baseline"/g, '"Reduce Reproducer"'],
  [/\b([Uu])se --no-lit\b/g, '$1se the quick check'],
  [/\b(?:add|go on with) --anyway\b/g, 'choose "Go On Anyway"', 'anyway'],
  [/\badd --no-sandbox\b/g, 'turn faultline.sandbox off', { setting: 'sandbox' }],
  [/\bwith --compiler\b/g, 'in the command'],
  [/--reference=(\S+)/g, '$1 as the reference flags', 'judging'],
  [/\bGive it to --build, in place of --install\b/g, 'Choose it as the build', 'set-up'],
  [/\bwith --install\b/g, 'with an installed LLVM', 'set-up'],
  [/ with --build\b/g, '', 'set-up'],
  [/\bGive --(?:source|build|install)\b/g, 'Choose', 'set-up'],
  [/\bwith --source and --build\b/g, 'with "Another LLVM Checkout"', 'set-up'],
  [/\bwith --source alone\b/g, 'without a build', 'set-up'],
  [/\bleave out --build\b/g, 'choose no build', 'set-up'],
  [/\bwith --source\b/g, 'in "Set Up Toolchain"', 'set-up'],
  [/(?:FAULTLINE_ALIVE_TV|--alive-tv)(?: or the setting)?/g, ...setting('aliveTv')],
  [/\bFAULTLINE_CACHE\b/g, ...setting('cacheDirectory')],
  [/--budget (\d+)/g, 'Setting faultline.budget to $1', { setting: 'budget' }],
  [option('budget'), ...setting('budget')],
  [option('timeout'), ...setting('timeout')],
  [option('jobs'), ...setting('jobs')],
  [/\byour own with --(?:test|runner)\b/g, 'your own', 'judging'],
  [option('test'), 'a test script', 'judging'],
  [option('reference'), 'the reference flags', 'judging'],
  [option('expect-stdout'), 'the expected output', 'judging'],
  [option('runner'), 'a runner', 'judging'],
  [option('program-arg'), 'program arguments', 'judging'],
  [option('stdin'), 'standard input', 'judging'],
  [option('alive-arg'), 'Alive2 arguments', 'judging'],
  [/^Cannot (?:read|run) the (?:expected output|program's input|test script)\b/g, '$&', 'judging'],
];

/** A message or a note of the server's, with the editor's commands and settings in place of flags. */
export function inEditorWords(message: string): { text: string; waysOut: WayOut[] } {
  let text = message;
  const waysOut = new Set<WayOut>();
  for (const [terminal, editor, wayOut] of phrases) {
    if (wayOut && text.search(terminal) >= 0) waysOut.add(wayOut);
    text = text.replace(terminal, editor);
  }
  return { text, waysOut: [...waysOut] };
}
