// The scripted tour is the visitor's own choice. It holds for this tab, from page to page.

const key = 'sales-demo.tour';

/** The choice arrives in the address, which works even where storage is denied. */
function readChoice(): boolean {
  const url = new URL(location.href);
  const asked = url.searchParams.get('tour');
  try {
    if (asked) {
      sessionStorage.setItem(key, asked);
      url.searchParams.delete('tour');
      history.replaceState(null, '', url);
    }
    return sessionStorage.getItem(key) === 'on';
  } catch {
    return asked === 'on';
  }
}

export const isTouring = readChoice();

/** Loads the page again, as the tour has an agent of its own. */
export const switchTour = () => location.replace(`?tour=${isTouring ? 'off' : 'on'}`);
