import { useEffect, useState } from 'react';
import { watch } from './api.js';

/** Undefined until the data has loaded. */
export function useData(path) {
  const [loaded, setLoaded] = useState();
  useEffect(() => watch(path, (data) => setLoaded({ path, data })), [path]);
  return loaded?.path === path ? loaded.data : undefined;
}
