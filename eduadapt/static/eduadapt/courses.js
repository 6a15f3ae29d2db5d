// Small conveniences. Every page works without them.

// A new course starts in the browser's time zone.
for (const select of document.querySelectorAll("select[data-browser-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}

// Giving someone a due date ticks them.
document.addEventListener("change", ({ target }) => {
  const box = target.dataset.ticks && document.getElementById(`id_${target.dataset.ticks}`);
  if (box && target.value) box.checked = true;
});
