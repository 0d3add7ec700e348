import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { startCodeServer } from './code-server';
import { cache, checkout, findChromiumAndDebugger, findCodeServer, packageExtension } from './install';
import { patience, Workbench } from './workbench';

/** The packaged extension in a real VS Code, with a copy of the examples as its workspace. */
export interface Session {
  workbench: Workbench;
  vsix: string;
  workspace: string;
  /** The server's folder for temporary files. */
  temporary: string;
  /** The extension's own folder in the editor's profile. */
  storage: string;
  close(): Promise<void>;
}

const quietChromium = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
  '--disable-gpu',
];

export async function openSession(): Promise<Session> {
  const [program, executablePath, vsix] = await Promise.all([
    findCodeServer(),
    findChromiumAndDebugger(),
    packageExtension(),
  ]);
  const home = await mkdtemp(join(tmpdir(), 'faultline-e2e-'));
  const workspace = join(home, 'bugs');
  const temporary = join(home, 'tmp');
  await cp(join(checkout, 'examples'), workspace, { recursive: true });
  await mkdir(temporary);

  const server = await startCodeServer(program, { home, vsix, env: { FAULTLINE_CACHE: cache, TMPDIR: temporary } });
  // A profile on disk keeps the editor's scripts, and the code compiled from them, through a reload.
  const context = await chromium.launchPersistentContext(join(home, 'browser'), {
    executablePath,
    args: quietChromium,
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
    viewport: { width: 1500, height: 900 },
    // A quarter of the pixels to draw, for the same layout.
    deviceScaleFactor: process.env.FAULTLINE_E2E_SCREENSHOTS ? 1 : 0.5,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(patience.timeout);
  // Without a graphics card, spinners take more of the processor than the compiler does.
  await context.addInitScript(() => {
    const still = new CSSStyleSheet();
    still.replaceSync('*, .codicon::before { animation: none !important; transition: none !important }');
    document.adoptedStyleSheets.push(still);
  });
  const page = context.pages()[0]!;
  await page.goto(`${server.url}/?folder=${encodeURIComponent(workspace)}`);

  const close = async () => {
    await context.close();
    await server.stop();
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  };
  const storage = join(home, 'data/User/globalStorage/faultline.faultline');
  return { workbench: new Workbench(page), vsix, workspace, temporary, storage, close };
}
