if (byId("segments")) startBrowser();

// Paper has nothing to unfold.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")].filter(
    (details) => !details.closest("#segments"),
  );
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), {
    once: true,
  });
});

// Phones hide scroll bars, so a table that goes on to the right fades out there.
const fade = ({ target: box }) =>
  box.classList.toggle("goes-on", box.scrollWidth - box.clientWidth - box.scrollLeft > 1);
const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => fade({ target: target.parentNode })));
for (const box of document.querySelectorAll(".scroll")) {
  box.addEventListener("scroll", fade);
  sizes.observe(box.firstElementChild);
}
