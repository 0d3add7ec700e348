import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { projectRoot, temporaryFolder } from '../support/cli';

test('the linter refuses an import that goes up or sideways, even of a type, and a folder without a level', async () => {
  const cwd = temporaryFolder({
    'server/engine/a.ts': "import '../judges/a';\nexport type A = 1;\n",
    'server/judges/a.ts': "import type { A } from '../engine/a';\nexport type B = A;\n",
    'server/cli/a.ts': "import '../lsp/a';\n",
    'server/lsp/a.ts': '',
    'server/new/a.ts': "import '../lsp/a';\n",
  });
  const rules = join(projectRoot, '.dependency-cruiser.mjs');
  const { stdout, failed } = await execa('depcruise', ['--config', rules, 'server'], {
    cwd,
    env: { NO_COLOR: '1', FORCE_COLOR: '0' },
    preferLocal: true,
    localDir: projectRoot,
    reject: false,
  });
  expect(stdout.match(/[\w-]+(?=: server\/)/g).sort()).toEqual([
    'cli-imports-only-from-below',
    'every-server-folder-has-a-row',
    'judges-imports-only-from-below',
  ]);
  expect(failed).toBe(true);
});
