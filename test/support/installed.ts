export const newestLlvm = '22';
