// Answers are sent by htmx, which swaps in the next question. Without this file the form posts as usual.
const notSaved = () => document.getElementById("not-saved");
const SETTLING_MS = 350;
let shownAt = -Infinity;

for (const name of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(name, () => notSaved()?.removeAttribute("hidden"));
}

// The second half of a double click must not land on the question that has just come in.
document.addEventListener("click", (event) => {
  const isRepeat = event.detail > 1 && performance.now() - shownAt < SETTLING_MS;
  if (isRepeat && event.target.closest("#answering button")) event.preventDefault();
}, true);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // A redirect means that the student was signed out: reloading leads through the sign-in page and back.
  if (detail.target.id === "question" && new URL(detail.xhr.responseURL).pathname !== location.pathname) {
    detail.shouldSwap = false;
    location.reload();
  }
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target.id !== "question") return;
  shownAt = performance.now();
  notSaved().hidden = true;
  // Keyboards and screen readers start again from the top of the new question.
  detail.target.querySelector("h2").focus();
});
