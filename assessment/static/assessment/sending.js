// A large file takes seconds to send and read. The form says so meanwhile, and is sent only once.
{
  const status = document.querySelector("[data-while-sending]");
  const form = status.closest("form");
  const button = form.querySelector("button");
  const showSending = (isSending) => {
    status.textContent = isSending ? status.dataset.whileSending : "";
    // Not `disabled`, which would take the keyboard's focus away.
    button.classList.toggle("disabled", isSending);
    button.setAttribute("aria-disabled", isSending);
  };
  form.addEventListener("submit", (event) => {
    if (status.textContent) event.preventDefault();
    else showSending(true);
  });
  // Ready again after Back, or for another file once the browser was told to stop.
  window.addEventListener("pageshow", () => showSending(false));
  form.addEventListener("change", () => showSending(false));
}
