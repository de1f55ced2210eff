/** By kind of field. Each widget enters itself, so that a page can load only those it needs. */
export const WIDGETS = {};
