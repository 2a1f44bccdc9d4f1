import { AgentChat, usePageContext, useTool } from 'agent-chat/react';
import { lazy, Suspense, startTransition, useEffect, useState } from 'react';
import { endpoint, note, useControls } from './controls.js';

function Home() {
  useTool({ name: 'archive', description: 'Archive.', execute: () => note('archived') });
  return <h1>Home</h1>;
}

/** It says that it is loading a moment after it mounts, as data libraries do. A test ends that with `deliver`. */
function Orders() {
  const [{ orders, isLoading }, set] = useState({ orders: [] });
  useEffect(() => {
    const timer = setTimeout(() => {
      set({ orders: [], isLoading: true });
      window.deliver = (orders) => set({ orders });
    });
    return () => clearTimeout(timer);
  }, []);
  useTool({ name: 'listOrders', description: 'List.', effect: 'read', execute: () => orders });
  usePageContext({ orders }, { loading: isLoading });
  return <h1>{isLoading ? 'Loading' : 'Orders'}</h1>;
}

const LazyOrders = lazy(() => new Promise((resolve) => setTimeout(resolve, 600, { default: Orders })));
const routes = { '/': Home, '/orders': Orders, '/lazy': LazyOrders };

export function Routed() {
  const { loading, isChatPerRoute, hasFallback } = useControls({});
  const [path, setPath] = useState('/');
  const navigate = async (url) => {
    history.pushState(null, '', url);
    if (hasFallback) setPath(url);
    else startTransition(() => setPath(url));
  };
  useEffect(() => {
    window.go = navigate;
  });
  useTool({
    name: 'open',
    description: 'Open a page.',
    needsApproval: false,
    execute: ({ url }, context) => context.navigate(url),
  });
  useTool({
    name: 'peek',
    description: 'Peek.',
    effect: 'read',
    execute: () => document.querySelector('h1').textContent,
  });
  const Route = routes[path];
  return (
    <>
      <Suspense>
        <Route />
      </Suspense>
      <AgentChat key={isChatPerRoute && path} endpoint={endpoint} navigate={navigate} loading={loading} />
    </>
  );
}
