// Messages about building and instrumenting compilers.
import type { Messages } from '../voice';

export const builds = {} satisfies Messages;
