// The page that carries a teacher's choice of work posts it to the platform by itself.
document.querySelector("form[data-reply]")?.submit();

// Once its window is open, the frame asks whether work has been chosen there: 202 is "not yet", and 204 "none will be".
const button = document.querySelector("a[data-news]");
button?.addEventListener("click", async () => {
  document.getElementById("opened").hidden = false;
  for (let tries = 0; tries < 2400; tries += 1) {
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const news = await fetch(button.dataset.news, { method: "HEAD" }).catch(() => null);
    if (news?.status === 200) location.replace(button.dataset.news);
    if (news?.status === 200 || news?.status === 204) return;
  }
}, { once: true });
