// Line icons on a grid of 24.

const PATHS = {
  arrange: "M3 9h6v6H3zM15 3h6v6h-6zM15 15h6v6h-6zM9 12h3M15 6h-3v12h3",
  arrow: "M4 12h16M14 6l6 6-6 6",
  bolt: "M13 3L5 14h6l-1 7 9-11h-6z",
  box: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  branch: "M12 3l9 9-9 9-9-9z",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  down: "M6 9l6 6 6-6",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9a3 3 0 100 6 3 3 0 000-6z",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  first: "M6 5v14M18 6l-7 6 7 6",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  flask: "M9 3h6M10 3v6l-5.5 10a1.3 1.3 0 001.2 2h12.6a1.3 1.3 0 001.2-2L14 9V3M7 15h10",
  folder: "M3 5h6l2 3h10v11H3z",
  group: "M4 4h16v16H4zM8 9h8M8 15h8",
  half: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 4v16",
  help: "M12 3a9 9 0 100 18 9 9 0 000-18zM9.5 9.5a2.5 2.5 0 114 2c-1 .7-1.5 1-1.5 2M12 17h0",
  idea: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 8h0",
  last: "M18 5v14M6 6l7 6-7 6",
  layers: "M12 4l9 5-9 5-9-5zM3 14l9 5 9-5",
  left: "M15 6l-6 6 6 6",
  leftPanel: "M3 5h18v14H3zM9 5v14",
  link: "M10 7H8a5 5 0 000 10h2M14 7h2a5 5 0 010 10h-2M8 12h8",
  logo: "M3 6l4.5 12L12 8l4.5 10L21 6",
  loop: "M20 12a8 8 0 11-3-6.2M18 2v5h-5",
  lower: "M12 4v16M6 14l6 6 6-6",
  minus: "M5 12h14",
  pause: "M8 5v14M16 5v14",
  play: "M7 4l13 8-13 8z",
  plus: "M12 5v14M5 12h14",
  pointer: "M5 3l14 8-6 2-3 7z",
  project: "M9 3h6v6H9zM3 15h6v6H3zM15 15h6v6h-6zM12 9v3M6 15v-3h12v3",
  raise: "M12 20V4M6 10l6-6 6 6",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3",
  right: "M9 6l6 6-6 6",
  rightPanel: "M3 5h18v14H3zM15 5v14",
  save: "M4 4h12l4 4v12H4zM8 4v5h7M8 20v-6h8v6",
  saveAs: "M11 20H4V4h12l4 4v3M8 4v5h7M18 15v6M15 18h6",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  state: "M6 7h12a3 3 0 013 3v4a3 3 0 01-3 3H6a3 3 0 01-3-3v-4a3 3 0 013-3z",
  table: "M3 5h18v14H3zM3 10h18M9 5v14",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 010 10h-3",
  up: "M6 15l6-6 6 6",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  warning: "M12 4l10 16H2zM12 10v4M12 17h0",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{name: IconName}} props */
export function Icon({ name }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
