/** Signs in as a sample account, as its button does, and gives the headers for `fetch`. */
export async function signIn(address, account = 'C-207') {
  const response = await fetch(address + (account === 'S-12' ? '/supervisor' : '/'), {
    method: 'POST',
    headers: { origin: address },
    body: new URLSearchParams({ account }),
    redirect: 'manual',
  });
  return { cookie: response.headers.get('set-cookie').split(';')[0] };
}
