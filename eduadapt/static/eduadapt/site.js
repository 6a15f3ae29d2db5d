// Small conveniences. Every page works without them.
document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
});

// <input type="checkbox" data-tick-all="NAME"> ticks every box of that name.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.tickAll) return;
  for (const box of document.getElementsByName(target.dataset.tickAll)) box.checked = target.checked;
});

// htmx leaves a form as it was when the request fails, with any "Saved" from the time before.
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ target: form }) => {
    if (!form.matches("form")) return;
    for (const outdated of form.querySelectorAll('[role="status"], .not-saved')) outdated.remove();
    const warning = { className: "not-saved text-danger-emphasis mb-0", role: "alert" };
    form.append(Object.assign(document.createElement("p"), warning, { textContent: document.body.dataset.notSaved }));
  });
}
