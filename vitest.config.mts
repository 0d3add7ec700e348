import { defineConfig } from 'vitest/config';

const minutes = (count: number) => count * 60_000;
const project = (name: string, timeout: number) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: timeout, hookTimeout: timeout },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [project('unit', minutes(1)), project('integration', minutes(5)), project('e2e', minutes(5))],
  },
});
