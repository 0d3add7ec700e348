import { join } from 'node:path';
import { errors, type FrameLocator, type Locator, type Page } from 'playwright-core';

/** Only a failing test waits this long. */
export const patience = { timeout: 240_000, interval: 50 };

/** Bound in `agent/package.json`. A key costs far less than the palette. */
export const keys = { showHover: 'Control+Alt+F8', callTool: 'Control+Alt+F9', clearNotifications: 'Control+Alt+F10' };

/** What a user can see and do in VS Code. */
export class Workbench {
  constructor(readonly page: Page) {}

  get panel(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  get input(): Locator {
    return this.page.locator('.quick-input-widget input.input');
  }

  /** The text editor of the first group, where the compiler's source opens. */
  get editor(): Locator {
    return this.page.locator('.editor-group-container').first().locator('.monaco-editor').first();
  }

  /** A file's tab is active before its editor takes keys. */
  focusedEditor(file: string): Locator {
    return this.page.locator(`.monaco-editor.focused[data-uri$="/${file}"]`);
  }

  get heatedLines(): Locator {
    return this.editor.locator('.view-overlays [class*="TextEditorDecorationType"]');
  }

  activeTab(name: string | RegExp): Locator {
    return this.page.locator('.tab.active').filter({ hasText: name });
  }

  status(text: string | RegExp): Locator {
    return this.page.locator('.statusbar-item').filter({ hasText: text });
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast').filter({ hasText: text }).first();
  }

  row(text: string | RegExp): Locator {
    return this.page.locator('.sidebar .monaco-list-row').filter({ hasText: text }).first();
  }

  option(text: string | RegExp): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: text }).first();
  }

  async asks(title: string | RegExp): Promise<void> {
    await this.page.locator('.quick-input-title').filter({ hasText: title }).waitFor();
  }

  async choose(text: string | RegExp): Promise<void> {
    await this.option(text).click();
  }

  async answer(text?: string): Promise<void> {
    if (text !== undefined) await this.input.fill(text);
    await this.input.press('Enter');
  }

  /** A click can miss a toast that is still sliding in. One that lands closes it. */
  async press(notification: string | RegExp, name: string): Promise<void> {
    const button = this.notification(notification).getByRole('button', { name, exact: true });
    await button.waitFor();
    const toast = await this.notification(notification).elementHandle();
    await retry(async (briefly) => {
      if (await toast.isVisible()) await button.click(briefly);
      await toast.waitForElementState('hidden', briefly);
    });
  }

  /** Runs a command from the palette. It is listed only once the extension has said that it applies. */
  async run(title: string): Promise<void> {
    const exactly = this.page.locator('.quick-input-list .label-name').getByText(title, { exact: true }).first();
    await retry(async (briefly) => {
      await this.page.keyboard.press('F1');
      await this.input.fill(`>${title}`, briefly);
      await exactly.waitFor(briefly);
    });
    await exactly.click();
  }

  /** Contributed items join the menu late, so it may take several tries. */
  async rightClick(target: Locator, item: string): Promise<void> {
    const entry = this.page.getByRole('menuitem', { name: item });
    await retry(async (briefly) => {
      await this.page.keyboard.press('Escape');
      await target.click({ button: 'right', ...briefly });
      await entry.hover(briefly);
    });
    // A menu ignores a click that comes just after it opens.
    await this.page.keyboard.press('Enter');
  }

  async showView(name: 'Explorer' | 'Faultline'): Promise<void> {
    const tab = this.page.locator('.activitybar').getByRole('tab', { name });
    if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  }

  /** Right-clicks a file in the Explorer, up to the box that shows its command. */
  async startIsolating(file: string): Promise<void> {
    await this.showView('Explorer');
    await this.rightClick(this.row(file), 'Faultline: Isolate Compiler Bug');
    await this.asks(`Isolate ${file}`);
  }

  async finished(name: string): Promise<void> {
    await this.activeTab(`Passes: ${name}`).waitFor();
    await this.panel.locator('.command').filter({ hasText: name }).waitFor();
    await this.panel.locator('[data-status="finished"]').waitFor();
  }

  /** The hover at the cursor. One that is asked for before the extension is ready stays empty. */
  async showHover(text = 'Faultline suspect'): Promise<Locator> {
    const hover = this.page.locator('.monaco-editor .monaco-hover').filter({ hasText: text, visible: true });
    await retry(async (briefly) => {
      if (await hover.isHidden()) await this.page.keyboard.press(keys.showHover);
      await hover.waitFor(briefly);
    });
    return hover;
  }

  async cursorLine(): Promise<number> {
    return Number(/Ln (\d+)/.exec(await this.status(/Ln \d+/).innerText())?.[1]);
  }

  /** Answers the editor's own dialog for opening or saving a file. */
  async choosePath(title: string, path: string): Promise<void> {
    await this.asks(title);
    // Once it has listed its first folder, the dialog puts its own suggestion in place of all that was typed, and then
    // acts on an Enter that came meanwhile. Its progress bar is no sign of that, as it shows only after 800 ms.
    await this.option('..').waitFor();
    await this.answer(path);
    await this.page.locator('.quick-input-title').filter({ hasText: title }).waitFor({ state: 'hidden' });
  }

  async screenshot(name: string): Promise<void> {
    const folder = process.env.FAULTLINE_E2E_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}.png`) });
  }

  async clearNotifications(): Promise<void> {
    if (await this.page.locator('.notification-toast').count()) await this.page.keyboard.press(keys.clearNotifications);
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
    await this.page.locator('.statusbar-item').first().waitFor();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** Each try may wait twice as long as the last, since on a busy machine no short wait is ever enough. */
export async function retry(attempt: (briefly: { timeout: number }) => Promise<void>): Promise<void> {
  const deadline = Date.now() + patience.timeout;
  for (let timeout = 3000; ; timeout *= 2) {
    try {
      return await attempt({ timeout });
    } catch (error) {
      if (Date.now() > deadline || !(error instanceof errors.TimeoutError)) throw error;
    }
  }
}
