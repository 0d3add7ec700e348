import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { vi } from 'vitest';
import type { Session } from './session';
import { keys, patience } from './workbench';

const file = ({ workspace }: Session, name: string) => join(workspace, '..', name);
const read = async (path: string) => JSON.parse(await readFile(path, 'utf8'));

/** Has the extension in `agent/` call a tool through the editor. Says yes if the editor asks. */
export async function callTool(session: Session, name: string, input: object) {
  const answer = file(session, 'answer.json');
  await rm(answer, { force: true });
  await writeFile(file(session, 'call.json'), JSON.stringify({ name, input }));
  await session.workbench.page.keyboard.press(keys.callTool);
  let wasAsked = false;
  const allow = session.workbench.page.locator('.monaco-dialog-box').getByRole('button', { name: /^(Yes|Allow)/ });
  return vi.waitFor<{ text?: string; error?: string; wasAsked: boolean }>(async () => {
    if (await allow.isVisible()) await allow.click().then(() => (wasAsked = true));
    return { ...(await read(answer)), wasAsked };
  }, patience);
}

/** Gives the editor a model with these replies. Returns a function that gives its latest conversation. */
export async function scriptModel(session: Session, ...replies: string[]): Promise<() => Promise<string[]>> {
  await writeFile(file(session, 'replies.json'), JSON.stringify(replies));
  return () => read(file(session, 'prompts.json'));
}
