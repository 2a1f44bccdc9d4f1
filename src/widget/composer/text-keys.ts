/** Safari ends a composition before the keydown that confirms it, but still gives that key the code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** A phone's keyboard has no Shift+Enter, so there Enter starts a line and the button sends. */
function isNewLine({ shiftKey, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  const isTouch = target instanceof HTMLTextAreaElement && matchMedia('(pointer: coarse)').matches;
  return shiftKey || (isTouch && !ctrlKey && !metaKey);
}

/** A text field's listener for keydown. Without `dismiss`, Escape goes on up. */
export function textKeys(submit: () => void, dismiss?: () => void) {
  return (event: KeyboardEvent) => {
    const { key } = event;
    const action = key === 'Escape' ? dismiss : key === 'Enter' && !isNewLine(event) ? submit : undefined;
    if (!action || isComposing(event)) return;
    event.stopPropagation();
    event.preventDefault();
    // A held Enter, which opened the field, must not also submit it.
    if (!event.repeat) action();
  };
}
