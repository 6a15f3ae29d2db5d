// Warns as soon as an essay passes its limit. Without this file the warning comes with the next page.
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.longest) return;
  document.getElementById("essay-over").hidden = [...target.value.trim()].length <= Number(target.dataset.longest);
});
