/** Safari ends a composition before the keydown that confirms it, but still gives that key the code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** A text field's listener for keydown, keypress and keyup. Without `dismiss`, Escape goes on up. */
export function textKeys(submit: () => void, dismiss?: () => void) {
  return (event: KeyboardEvent) => {
    const { key, shiftKey, type } = event;
    const composing = isComposing(event);
    const action = key === 'Escape' ? dismiss : key === 'Enter' && !shiftKey ? submit : undefined;
    // The page sees <agent-chat> as the target, not a text field, so its shortcuts would take the typing.
    if (composing || action || (key !== 'Tab' && key !== 'Escape')) event.stopPropagation();
    if (type !== 'keydown' || composing || !action) return;
    event.preventDefault();
    // A held Enter, which opened the field, must not also submit it.
    if (!event.repeat) action();
  };
}
