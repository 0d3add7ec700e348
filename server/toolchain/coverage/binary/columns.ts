// Growable and sorted arrays of integers.
import { sortedLastIndex } from 'lodash-es';

/** A list of unsigned integers that grows without boxing millions of numbers. */
export class Column {
  private data: Uint32Array = new Uint32Array(1024);
  length = 0;

  push(value: number): void {
    this.data = withRoom(this.data, this.length + 1);
    this.data[this.length++] = value;
  }

  values(): Uint32Array {
    return this.data.subarray(0, this.length);
  }
}

/** The last index whose value is at most `value`, or -1. */
export const floorIndex = (sorted: Uint32Array, value: number) => sortedLastIndex(sorted, value) - 1;

/** The same values in an array of at least this length. */
export function withRoom(values: Uint32Array, length: number): Uint32Array {
  if (length <= values.length) return values;
  const larger = new Uint32Array(2 * length);
  larger.set(values);
  return larger;
}
