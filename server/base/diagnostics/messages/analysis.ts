// Messages about reproducing a failure and finding its cause.
import type { Messages } from '../voice';

export const analysis = {} satisfies Messages;
