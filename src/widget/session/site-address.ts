/** A name such as `invoice.pdf`, for which a router has no page. */
const fileName = /\.(?!html?$|php$|aspx?$|jsp$)[a-z]\w{1,3}$/i;

/** The path that a plain click on a link in an answer asks for, if it is a page of this site. */
export function siteAddress(event: MouseEvent): string | undefined {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
    return undefined;
  const anchor = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!anchor?.matches('.link') || anchor.origin !== location.origin || fileName.test(anchor.pathname))
    return undefined;
  // Without its origin, a path that starts with two slashes would name another site.
  return anchor.pathname.startsWith('//') ? anchor.href : anchor.pathname + anchor.search + anchor.hash;
}
