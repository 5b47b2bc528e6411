// A second, tiny component that tells a player its value, so that the scene itself is not sent again.

export default function ({ data }) {
  (window.lambdascopeCues ??= {})[data.key] = data;
  window.dispatchEvent(new Event("lambdascope-cue"));
}
