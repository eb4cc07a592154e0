// The tab's address says what it shows: a `file` other than the command line's, a `view`, and its `record`.

/** @typedef {{file?: string, view?: string, record?: string}} Place */

/** @returns {Place} */
export const currentPlace = () => Object.fromEntries(new URLSearchParams(location.search));

/** @param {Place} place */
function addressWith(place) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(place)) address.searchParams.set(name, value);
  return address;
}

/** @param {Place} place where a reload is to find the tab */
export const mark = (place) => history.replaceState(null, "", addressWith(place));

/** @param {Place} place */
export const go = (place) => location.replace(addressWith(place));
