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
