// Keeps a questionnaire's answers as the student goes: named ones on the server, anonymous ones in this tab alone.
(() => {
  const TYPING_PAUSE = 500;
  const RETRY_PAUSE = 3000;

  const finished = document.querySelector("[data-forget]");
  if (finished) sessionStorage.removeItem(finished.dataset.forget);

  // Not localStorage: on a shared computer, that would keep the answers for the next person to find.
  function keepInTab(form, key) {
    const draft = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    for (const field of form.querySelectorAll("fieldset [name]")) {
      if (!(field.name in draft)) continue;
      if (field.type === "radio") field.checked = field.value === draft[field.name];
      else field.value = draft[field.name];
    }
    form.addEventListener("input", ({ target }) => {
      draft[target.name] = target.value;
      sessionStorage.setItem(key, JSON.stringify(draft));
    });
  }

  // Only what changed is sent, so that a page left open on another device blanks nothing.
  function keepOnServer(form, address) {
    const note = form.querySelector(".saving-note");
    const unsent = new Map();
    let timer, isSending;

    function sendAfter(pause) {
      clearTimeout(timer);
      timer = setTimeout(send, pause);
    }

    async function send() {
      if (isSending || !unsent.size) return;
      isSending = true;
      const sent = [...unsent];
      const body = new URLSearchParams([...sent, ["csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value]]);
      try {
        const response = await fetch(address, { method: "POST", body, keepalive: true, redirect: "error" });
        if (!response.ok) throw new Error(response.statusText);
        const refusal = await response.text();
        for (const [name, value] of sent) if (unsent.get(name) === value) unsent.delete(name);
        note.textContent = refusal || (unsent.size ? note.dataset.saving : note.dataset.saved);
        sendAfter(0);
      } catch {
        note.textContent = note.dataset.failed;
        sendAfter(RETRY_PAUSE);
      }
      isSending = false;
    }

    form.addEventListener("input", ({ target }) => {
      unsent.set(target.name, target.value);
      note.textContent = note.dataset.saving;
      sendAfter(target.type === "radio" ? 0 : TYPING_PAUSE);
    });
    document.addEventListener("visibilitychange", send);
  }

  const form = document.querySelector("form[data-draft], form[data-save]");
  if (!form) return;
  if (form.dataset.draft) keepInTab(form, form.dataset.draft);
  else keepOnServer(form, form.dataset.save);
  // A phone's "Go" key in a number field would send the whole questionnaire, which cannot be undone.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  });
})();
