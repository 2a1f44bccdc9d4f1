import type { AuthProvider } from 'react-admin';

/** Signs in to examples/server, as ada with lamp. */
export const authProvider: AuthProvider = {
  async login({ username, password }) {
    const body = new URLSearchParams({ name: username, password });
    const response = await fetch('/api/sign-in', { method: 'POST', body, redirect: 'manual' });
    if (response.type !== 'opaqueredirect') throw new Error(await response.text());
  },
  async logout() {
    await fetch('/api/sign-out', { method: 'POST', redirect: 'manual' });
  },
  async checkAuth() {
    // Any route that needs a session will do.
    if (!(await fetch('/api/tasks')).ok) throw new Error('Sign in as ada with lamp.');
  },
  async checkError({ status }) {
    if (status === 401) throw new Error('Sign in again.');
  },
};
