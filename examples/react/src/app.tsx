import { useCallback, useEffect, useState } from 'react';
import { Tasks } from './tasks';

export function App() {
  /** Null while nobody is signed in. */
  const [tasks, setTasks] = useState<string[] | null>();
  const [problem, setProblem] = useState('');
  const [isOffline, setIsOffline] = useState(false);
  const load = useCallback(async () => {
    try {
      const response = await fetch('/api/tasks');
      setTasks(response.ok ? await response.json() : null);
      setIsOffline(false);
    } catch {
      setIsOffline(true);
    }
  }, []);
  useEffect(() => {
    load();
    // Someone may have signed in in another tab.
    addEventListener('focus', load);
    return () => removeEventListener('focus', load);
  }, [load]);

  const post = (url: string) => async (form: FormData) => {
    const body = new URLSearchParams([...form].map(([name, value]) => [name, String(value)]));
    const response = await fetch(url, { method: 'POST', body });
    setProblem(response.ok ? '' : await response.text());
    await load();
  };

  return (
    <>
      <h1>Tasks</h1>
      {isOffline && <p role="alert">The tasks could not be loaded.</p>}
      {tasks === null && (
        <form action={post('/api/sign-in')}>
          <label>
            Name <input name="name" placeholder="ada or bob" />
          </label>
          <label>
            Password <input name="password" type="password" placeholder="lamp or vase" />
          </label>
          <button type="submit">Sign in</button>
          <p role="alert">{problem}</p>
        </form>
      )}
      {tasks && (
        <>
          <form action={post('/api/sign-out')}>
            <button type="submit">Sign out</button>
          </form>
          <Tasks tasks={tasks} reload={load} />
        </>
      )}
    </>
  );
}
