// The planning board. Every change is one of the page's own forms: this sends it without a reload, and adds dragging
// and arrow keys as ways to fill it in.
{
  const board = document.getElementById("board");
  const status = document.getElementById("board-status");
  const finder = document.getElementById("finder");
  board.classList.add("is-live");

  const show = (html, focusOn) => {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    const hadFocus = document.activeElement;
    for (const part of fresh.querySelectorAll("[data-part]")) {
      const old = document.getElementById(part.id);
      for (const open of old.querySelectorAll("details[open][id]")) {
        if (`${open.id}-name` !== focusOn) fresh.getElementById(open.id)?.setAttribute("open", "");
      }
      htmx.swap(old, part.outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
    }
    const said = fresh.getElementById("said");
    if (said) status.textContent = said.textContent;
    // Whoever has moved on to a part that stays, such as the search box, keeps their place.
    if (hadFocus.isConnected && hadFocus !== document.body) return;
    const places = [focusOn, hadFocus.id, hadFocus.closest("section[id]")?.id, "terms"];
    places.map((id) => id && document.getElementById(id)).find(Boolean).focus({ preventScroll: focusOn === null });
  };

  // One request at a time and in order, so that a quick run of changes loses none.
  let queue = Promise.resolve();
  let waiting = 0;
  const enqueue = (request, focusOn) => {
    board.ariaBusy = ++waiting > 0;
    queue = queue.then(async () => {
      try {
        const response = await request(`?${new URLSearchParams(new FormData(finder))}`);
        if (!response) return;
        // Signed out, or the plan was deleted in another tab.
        if (response.redirected || response.status === 404) return location.reload();
        if (!response.ok) throw new Error(response.statusText);
        const html = await response.text();
        await dragging;
        show(html, focusOn);
      } catch {
        status.textContent = status.dataset.failed;
      } finally {
        board.ariaBusy = --waiting > 0;
      }
    });
    return queue;
  };
  const headers = { "X-Board": "parts" };
  const post = (body, query) => fetch(board.dataset.change + query, { method: "POST", body, headers });
  const moving = (card, term) => {
    const body = new FormData(card.querySelector("form"));
    body.set("action", "place");
    body.set("term", term);
    return body;
  };

  const sending = new Set();
  board.addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (form === finder) {
      event.preventDefault();
      return find();
    }
    if (!form.getAttribute("action")?.startsWith(board.dataset.change)) return;
    event.preventDefault();
    const body = new FormData(form, submitter);
    const key = `${new URLSearchParams(body)}`;
    if (sending.has(key)) return;
    sending.add(key);
    await enqueue((query) => post(body, query), submitter?.dataset.focus);
    sending.delete(key);
  });

  let typing;
  const find = () => {
    clearTimeout(typing);
    enqueue((query) => fetch(finder.action.split("#")[0] + query, { headers }));
  };
  finder.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(find, 200);
  });
  board.addEventListener("click", (event) => {
    const link = event.target.closest("[data-into]");
    if (!link) return;
    event.preventDefault();
    finder.elements.into.value = link.dataset.into;
    finder.elements.search.focus();
    find();
  });

  const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  board.addEventListener("keydown", (event) => {
    const { target: grip, key } = event;
    if (!grip.matches(".plan-term .grip") || !(key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    // The card is looked up when its turn comes, so that two presses move it two terms.
    enqueue((query) => {
      const card = document.getElementById(grip.id)?.closest(".plan-card");
      const terms = [...board.querySelectorAll("[data-term]")];
      const next = card && terms[terms.indexOf(card.closest("[data-term]")) + STEPS[key]];
      return next && post(moving(card, next.dataset.term), query);
    });
  });

  // Pointer events, since phones do not all drag the HTML way. A finger takes the grip, so that the page still scrolls.
  const SLACK = 6;
  const EDGE = 70;
  let dragging;
  board.addEventListener("pointerdown", (down) => {
    const card = down.target.closest(down.pointerType === "mouse" ? ".grip, .card-name" : ".grip")?.closest(".plan-card");
    if (!card || down.button || !down.isPrimary) return;
    const listening = new AbortController();
    const listen = (type, handler) => document.addEventListener(type, handler, { signal: listening.signal });
    const box = card.getBoundingClientRect();
    let ghost, over, at, release;
    // The board is not redrawn under a card that is held.
    dragging = new Promise((resolve) => (release = resolve));

    const follow = () => {
      if (listening.signal.aborted) return;
      ghost.style.translate = `${box.left + at.clientX - down.clientX}px ${box.top + at.clientY - down.clientY}px`;
      const push = Math.min(at.clientY - EDGE, 0) + Math.max(at.clientY - innerHeight + EDGE, 0);
      if (push) scrollBy({ top: push / 4, behavior: "instant" });
      aim();
      requestAnimationFrame(follow);
    };
    const aim = () => {
      over?.classList.remove("is-over");
      over = document.elementsFromPoint(at.clientX, at.clientY).find((each) => each.matches("[data-term]"));
      over?.classList.add("is-over");
    };
    const end = () => {
      listening.abort();
      ghost?.remove();
      over?.classList.remove("is-over");
      card.classList.remove("is-lifted");
      release();
    };
    listen("pointermove", (event) => {
      at = event;
      if (ghost || Math.hypot(at.clientX - down.clientX, at.clientY - down.clientY) < SLACK) return;
      ghost = Object.assign(document.createElement("div"), { className: "plan-card ghost", ariaHidden: "true" });
      ghost.textContent = card.querySelector(".card-name").innerText;
      ghost.style.width = `${box.width}px`;
      document.body.append(ghost);
      card.classList.add("is-lifted");
      follow();
    });
    listen("pointerup", () => {
      if (ghost) aim();
      end();
      if (!over || over.contains(card)) return;
      const body = moving(card, over.dataset.term);
      enqueue((query) => post(body, query), null);
    });
    listen("pointercancel", end);
    listen("keydown", ({ key }) => key === "Escape" && end());
  });
}
