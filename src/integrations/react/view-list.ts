import {
  Component,
  type ComponentType,
  createElement,
  type ReactNode,
  Suspense,
  useSyncExternalStore,
} from 'react';
import type { View, Views } from './views.js';

/** Renders the app's components for the results and cards on show, each in the slot that leads to its outlet. */
export function ViewList({ views }: { views: Views }) {
  useSyncExternalStore(
    views.changes.subscribe,
    () => views.version,
    () => 0,
  );
  // Sorting a table moves its outlets. The components stay where they are, and so keep their focus and their state.
  const shown = [...views.shown].sort((one, other) =>
    one.outlet.slotName.localeCompare(other.outlet.slotName),
  );
  return shown.map((view) => {
    const { outlet, props } = view;
    const component = views.componentOf(view) as ComponentType<View['props']> | undefined;
    // A call must never be approved with nothing said of it.
    const fallback = 'summary' in props ? props.summary : null;
    return createElement(
      'div',
      { key: outlet.slotName, slot: outlet.slotName },
      createElement(
        Boundary,
        { onError: (error) => views.fail(view, error) },
        createElement(Suspense, { fallback }, component && createElement(Content, { component, props })),
      ),
    );
  });
}

/** A function is called, not mounted: one that is written inline is new at each render, and would lose its state. */
function Content({ component, props }: { component: ComponentType<View['props']>; props: View['props'] }) {
  if (typeof component !== 'function' || component.prototype?.isReactComponent)
    return createElement(component, props);
  return (component as (props: View['props']) => ReactNode)(props);
}

/** Keeps a component's error from the app's own boundaries. */
class Boundary extends Component<{ onError(error: unknown): void; children?: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override componentDidCatch(error: unknown) {
    this.props.onError(error);
  }

  override render() {
    return this.state.hasFailed ? null : this.props.children;
  }
}
