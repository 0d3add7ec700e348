import { defineConfig } from 'vitest/config';

const minutes = (count: number) => count * 60_000;
const project = (name: string, timeout: number, groupOrder = 0) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    testTimeout: timeout,
    hookTimeout: timeout,
    sequence: { groupOrder },
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    // The editor's tests set up and edit the toolchain, so they run alone, after the others.
    projects: [project('unit', minutes(1)), project('integration', minutes(5)), project('e2e', minutes(15), 1)],
  },
});
