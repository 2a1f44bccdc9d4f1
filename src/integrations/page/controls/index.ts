export { isDisabled, isRendered } from './appearance.js';
export type { Field, FieldValue } from './field.js';
export { flatChildren, flatClosest, flatContains, flatParent, flatQuery, referenced } from './flat-tree.js';
export { mark } from './mark.js';
export { fillField, pressControl, previewValue, readField } from './operate.js';
export { settle } from './settle.js';
