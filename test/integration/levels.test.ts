import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { projectRoot, temporaryFolder } from '../support/cli';

test('the linter refuses an import that goes up, into a component or in a cycle, and a folder outside the groups', async () => {
  const cwd = temporaryFolder({
    'server/analysis/a.ts': "import type { A } from '../operations/a';\nexport type B = A;\n",
    'server/operations/a.ts': "import '../components/gcc/a';\nexport type A = 1;\n",
    'server/components/gcc/a.ts': '',
    'server/interfaces/cli/a.ts': "import '../lsp/a';\n",
    'server/interfaces/lsp/a.ts': '',
    'server/ir/a.ts': "import './b';\n",
    'server/ir/b.ts': "import './a';\n",
    'server/new/a.ts': "import '../ir/a';\n",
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
    'analysis-imports-only-from-below',
    'every-server-folder-is-a-group',
    'no-cycle-at-run-time',
    'no-interface-imports-the-language-server',
    'only-the-registry-imports-a-component',
  ]);
  expect(failed).toBe(true);
});
