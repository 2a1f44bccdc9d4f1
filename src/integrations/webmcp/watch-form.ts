interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  formData: FormData | null;
  sourceElement?: (Element & { form?: Element }) | null;
}

export interface FormWatch {
  readonly wasSubmitted: boolean;
  /** The address that the form was about to open with a GET, and now leaves to the caller. */
  destination: Promise<string>;
  stop(): void;
}

/**
 * Watches a form during one call. A page that is leaving cannot be relied on to store the call's outcome, so
 * a navigation that can be made again from its address alone is held back until that has been done.
 */
export function watchForm(form: Element): FormWatch {
  const controller = new AbortController();
  const { signal } = controller;
  let wasSubmitted = false;
  const noteSubmit = (): void => {
    wasSubmitted = true;
  };
  form.addEventListener('submit', noteSubmit, { capture: true, signal });
  const destination = new Promise<string>((resolve) => {
    const holdBack = (event: NavigateEvent): void => {
      const { sourceElement, formData, cancelable, destination } = event;
      const isOfForm = sourceElement === form || sourceElement?.form === form;
      if (
        !isOfForm ||
        formData ||
        !cancelable ||
        destination.sameDocument ||
        !/^https?:/.test(destination.url)
      )
        return;
      event.preventDefault();
      resolve(destination.url);
    };
    Object(globalThis).navigation?.addEventListener('navigate', holdBack, { signal });
  });
  return {
    get wasSubmitted() {
      return wasSubmitted;
    },
    destination,
    stop: () => controller.abort(),
  };
}
