// Shows the time left. The server alone ends an attempt, so the clock asks it often: a teacher may have added time.
const clock = document.getElementById("clock");
const ASK_EVERY_SECONDS = 30;
const WARNING_SECONDS = 60;
let ticker;

export function setClock(seconds, ask) {
  clearInterval(ticker);
  clock.hidden = !seconds;
  if (!seconds) return;
  const [start, two] = [Date.now(), (number) => String(number).padStart(2, "0")];
  let askedAt = 0;
  const tick = () => {
    const passed = Math.round((Date.now() - start) / 1000);
    const left = Math.max(0, seconds - passed);
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    clock.querySelector("strong").textContent = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(left % 60)}`;
    // A closing time that is days away is no countdown.
    clock.hidden = hours >= 6;
    clock.classList.toggle("nearly-over", left <= WARNING_SECONDS);
    document.getElementById("nearly-over").hidden = left > WARNING_SECONDS;
    if (passed - askedAt >= (left ? ASK_EVERY_SECONDS : 1)) {
      askedAt = passed;
      ask();
    }
  };
  tick();
  ticker = setInterval(tick, 1000);
}
