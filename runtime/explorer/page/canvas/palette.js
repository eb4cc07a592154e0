// The colours of drawings. They stay apart under the common kinds of colour blindness, but are never the only cue.

export const PALETTE = {
  paper: "#f8fafc",
  ink: "#1c2533",
  soft: "#4a5568",
  outline: "#8793a6",
  faint: "#d3d9e3",
  accent: "#1f5fbf",
  accentWash: "#e7effc",
  green: "#00795a",
  greenWash: "#d5f2e6",
  red: "#c2410c",
  redWash: "#fde3d7",
  grey: "#6b7686",
  greyWash: "#e9ecf1",
  amber: "#b36b00",
  amberWash: "#ffe9a8",
  purple: "#a8479a",
};

/** For things that only need telling apart. White text reads on each. */
export const SERIES = ["#0072b2", "#b36b00", "#a8479a", "#00795a", "#5b4bc4", "#7a5230"];

export const FONT = "Inter, Helvetica, Arial, sans-serif";
