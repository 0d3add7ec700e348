// Messages about reducing, checking a fix and writing its test.
import type { Messages } from '../voice';

export const fixes = {} satisfies Messages;
