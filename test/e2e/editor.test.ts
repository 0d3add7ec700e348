import { readFile, stat } from 'node:fs/promises';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { agents } from './flows/agents';
import { explanation } from './flows/explanation';
import { faults } from './flows/faults';
import { firstRun } from './flows/first-run';
import { fixing } from './flows/fixing';
import { heat } from './flows/heat';
import { inputs } from './flows/inputs';
import { otherBugs } from './flows/other-bugs';
import { ownCheckout } from './flows/own-checkout';
import { regressionTest } from './flows/regression-test';
import { reports } from './flows/reports';
import { sandbox } from './flows/sandbox';
import { timeline } from './flows/timeline';
import { openSession, type Session } from './support/session';

// One editor serves every flow, in this order, because each builds on the report that the last left open.
const session = {} as Session;

beforeAll(async () => void Object.assign(session, await openSession()), 20 * 60_000);
afterAll(() => session.close?.());

afterEach(async ({ task }) => {
  const { page } = session.workbench;
  await session.workbench.screenshot(task.name);
  if (task.result?.state === 'fail') {
    console.error('Notifications:', await page.locator('.notification-toast').allInnerTexts());
    await page.keyboard.press('Escape');
  }
  await session.workbench.clearNotifications();
});

it('is packaged in less than 3 MB', async () => {
  expect((await stat(session.vsix)).size).toBeLessThan(3_000_000);
});

it('has a page whose links all work without the repository, and holds the manual with its picture', async () => {
  const files = unzipSync(await readFile(session.vsix), { filter: ({ name }) => /\.(md|png)$/.test(name) });
  const page = strFromU8(files['extension/readme.md']!);
  expect(page).toContain('Faultline: Open Manual');
  expect(page).not.toMatch(/\]\((?!https:|#)/);
  const targets = [...page.matchAll(/\]\(#([^)]+)\)/g)].map(([, id]) => id);
  expect(targets).toContain('editor');
  expect(targets.filter((id) => !page.includes(`<a id="${id}">`))).toEqual([]);
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining(['extension/docs/README.md', 'extension/docs/images/heat.png']),
  );
});

describe('the first run', () => firstRun(session));
describe('heat', () => heat(session));
describe('the timeline', () => timeline(session));
describe('fixing', () => fixing(session));
describe('saved reports', () => reports(session));
describe('the explanation', () => explanation(session));
describe('inputs', () => inputs(session));
describe('agents', () => agents(session));
describe('a pull request', () => regressionTest(session));
describe('other bugs', () => otherBugs(session));
describe('the sandbox', () => sandbox(session));
describe('a checkout in the workspace', () => ownCheckout(session));
describe('faults', () => faults(session));
