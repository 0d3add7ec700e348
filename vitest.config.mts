import { defineConfig } from 'vitest/config';

const minutes = (count: number) => count * 60_000;
const project = (name: string, timeout: number, more = {}) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: timeout, hookTimeout: timeout, ...more },
});

export default defineConfig({
  test: {
    // Many tests wait for a time limit, so two cores keep three workers busy.
    maxWorkers: 3,
    projects: [
      // Loading the modules anew for each file takes longer than these tests.
      project('unit', minutes(1), { isolate: false, unstubEnvs: true }),
      project('integration', minutes(5)),
      // The editor's tests set up and edit the toolchain, so they run alone, after the others.
      project('e2e', minutes(15), { sequence: { groupOrder: 1 } }),
      // Only `npm run test:gcc` runs these, as they need a build of GCC.
      project('gcc', minutes(30)),
    ],
  },
});
