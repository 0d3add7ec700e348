import { join } from 'node:path';
import { expect } from 'vitest';
import { wordsOf, type Diagnostic } from '../../../server/base/diagnostics';
import type { IsolateRequest } from '../../../server/base/protocol/operations';
import { joinWords } from '../../../server/base/text/shell-words';
import { readCandidates } from '../../../server/input';
import { temporaryFolder } from '../../support/cli';
import type { Form } from '../../support/input-forms';

export const ir = 'define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n';
export const c = 'int total;\nint main(void) {\n  return total\n    % 3;\n}\n';

export const fence = (text: string, label = '') => `\`\`\`${label}\n${text.trimEnd()}\n\`\`\`\n`;

export const noteSaying = (words: RegExp) => expect.toSatisfy((note: Diagnostic) => words.test(wordsOf(note)));

export type Choices = Pick<IsolateRequest, 'compiler' | 'args'>;

export function candidatesOf(files: Form['files'], choices: Choices = {}) {
  return readCandidates({ source: { path: join(temporaryFolder(files), Object.keys(files)[0]!) }, ...choices });
}

/** Each candidate as a command line. */
export async function commandsOf(files: Form['files'], choices: Choices = {}): Promise<string[]> {
  return (await candidatesOf(files, choices)).map(({ compiler, args = [], laterStages = [], otherSources = [] }) => {
    const linked = otherSources.map(({ name, args }) => (args ? ` + ${name} (${joinWords(args)})` : ` + ${name}`));
    const stages = [{ compiler, args }, ...laterStages].map((stage) => joinWords([stage.compiler, ...stage.args]));
    return stages.join(' | ') + linked.join('');
  });
}
